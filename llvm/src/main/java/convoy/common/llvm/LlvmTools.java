package convoy.common.llvm;

import static java.util.Objects.requireNonNull;

import convoy.common.BuildId;
import convoy.common.ConvoyException;
import java.io.IOException;
import java.net.URL;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/** The programs that come in LLVM's jar: {@code clang}, {@code llvm-link}, {@code llvm-ar} and others. */
public final class LlvmTools {
    private static final String PACKAGE = "org/bytedeco/llvm/";

    private static final String JAVACPP_PACKAGE = "org/bytedeco/javacpp/";
    private static final String SEARCHES = "org.bytedeco.javacpp.loadlibraries";

    /** The library behind LLVM's bindings, after those that it needs. */
    private static final List<String> BINDINGS = List.of("libLLVM.so", "libLTO.so", "libRemarks.so", "libjniLLVM.so");

    /** The programs ask for these libraries by versioned names, which JavaCPP does not provide. */
    private static final List<String> LIBRARIES = List.of("libLLVM.so", "libclang-cpp.so");

    private static final String LIBRARY_SUFFIX =
            "." + BuildId.LLVM_VERSION.substring(0, BuildId.LLVM_VERSION.lastIndexOf('.'));

    private static @Nullable Path directory;

    private LlvmTools() {}

    /** Unpacks the programs on first use, which takes some seconds. */
    public static synchronized Path path(String program) {
        try {
            if (directory == null) {
                directory = locate();
            }
            Path path = directory.resolve(program);
            // JavaCPP unpacks every program, but marks only the one that it was asked for.
            if (!Files.isExecutable(path)) {
                path.toFile().setExecutable(true);
            }
            return path;
        } catch (IOException e) {
            throw new ConvoyException("cannot unpack LLVM: " + e, e);
        }
    }

    /** Loads the native library, so that a caller can overlap that with other work. */
    public static void loadLibrary() {
        LLVM.LLVMIsMultithreaded();
    }

    /**
     * Loads the native libraries straight from where an earlier run has unpacked them, if one has. JavaCPP would first
     * open every jar of the class path to look for them. Its search is switched off for the whole process, so this is
     * only for the start of a program that has no other use for JavaCPP.
     */
    public static synchronized void loadUnpacked() {
        if (System.getProperty(SEARCHES) != null) {
            return;
        }
        System.setProperty(SEARCHES, "false");
        try {
            Path llvm = unpackedBeside(LLVM.class, PACKAGE);
            List<Path> libraries = new ArrayList<>();
            libraries.add(unpackedBeside(Loader.class, JAVACPP_PACKAGE).resolve("libjnijavacpp.so"));
            BINDINGS.forEach(library -> libraries.add(llvm.resolve(library)));
            if (isComplete(llvm) && libraries.stream().allMatch(Files::exists)) {
                libraries.forEach(library -> System.load(library.toString()));
                directory = llvm;
            }
        } catch (IOException | UnsatisfiedLinkError e) {
            // JavaCPP's own way either works or says why not.
        }
        if (directory == null) {
            System.clearProperty(SEARCHES);
        }
    }

    /** Where JavaCPP unpacks the platform's jar that goes with the jar of a class. */
    private static Path unpackedBeside(Class<?> type, String inJar) throws IOException {
        String platform = Loader.Detector.getPlatform();
        String jar = type.getProtectionDomain().getCodeSource().getLocation().getPath();
        return Loader.getCacheDir()
                .toPath()
                .toAbsolutePath()
                .resolve(jar.substring(jar.lastIndexOf('/') + 1).replace(".jar", "-" + platform + ".jar"))
                .resolve(inJar + platform);
    }

    /** The links are made last, so they show that all is unpacked. */
    private static boolean isComplete(Path unpacked) {
        return Files.exists(unpacked.resolve(LIBRARIES.get(LIBRARIES.size() - 1) + LIBRARY_SUFFIX));
    }

    private static Path locate() throws IOException {
        // Asking the loader takes a third of a second.
        Path expected = unpackedLocation();
        if (isComplete(expected)) {
            return expected;
        }
        Path unpacked = requireNonNull(
                Path.of(Loader.load(org.bytedeco.llvm.program.clang.class)).getParent());
        for (String library : LIBRARIES) {
            try {
                if (Files.exists(unpacked.resolve(library))) {
                    Files.createSymbolicLink(unpacked.resolve(library + LIBRARY_SUFFIX), Path.of(library));
                }
            } catch (FileAlreadyExistsException ignored) {
                // Another process was quicker.
            }
        }
        return unpacked;
    }

    private static Path unpackedLocation() throws IOException {
        String inJar = PACKAGE + Loader.Detector.getPlatform();
        URL clang = LlvmTools.class.getClassLoader().getResource(inJar + "/clang");
        if (clang == null) {
            throw new ConvoyException("LLVM is not available for the platform " + Loader.Detector.getPlatform());
        }
        String jar = clang.getPath().replace("!/" + inJar + "/clang", "");
        return Loader.getCacheDir()
                .toPath()
                .resolve(jar.substring(jar.lastIndexOf('/') + 1))
                .resolve(inJar);
    }
}

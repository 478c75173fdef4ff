package convoy.common.llvm;

import static java.util.Objects.requireNonNull;

import convoy.common.BuildId;
import convoy.common.ConvoyException;
import java.io.IOException;
import java.net.URL;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/** The programs that come in LLVM's jar: {@code clang}, {@code llvm-link}, {@code llvm-ar} and others. */
public final class LlvmTools {
    private static final String PACKAGE = "org/bytedeco/llvm/";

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

    private static Path locate() throws IOException {
        // Asking the loader takes a third of a second. The links are made last, so they show that all is unpacked.
        Path expected = unpackedLocation();
        if (Files.exists(expected.resolve(LIBRARIES.get(LIBRARIES.size() - 1) + LIBRARY_SUFFIX))) {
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

package convoy.coordinator.library;

import static java.util.Objects.requireNonNull;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.codec.RecordCodec;
import convoy.common.frontend.Abi;
import convoy.common.frontend.Clang;
import convoy.common.frontend.Libcxx;
import convoy.common.frontend.OperationHeader;
import convoy.common.frontend.ToolRun;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.Symbol;
import convoy.common.operation.OperationSet;
import convoy.common.store.AtomicFile;
import convoy.common.store.Cache;
import convoy.common.store.DiskCache;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Compiles the runtime's sources to archives of bitcode. The Maven build runs it, and packs them as resources. */
public final class LibraryBuilder {
    /** Raise it with any change to the archive's records, or to the passes that the members go through. */
    private static final int FORMAT = 4;

    private static final RecordCodec CODEC =
            new RecordCodec(FORMAT, List.of(Archive.class, LibraryMember.class, Symbol.class));
    private static final List<String> FLAGS = List.of("-ffreestanding", "-Wno-double-promotion");

    /** The build needs no libc++. An alias would tie a whole file into one member. */
    private static final List<String> CPP_FLAGS =
            List.of("-ffreestanding", Libcxx.NONE, "-Xclang", "-mno-constructor-aliases");

    private static final OptimizationLevel LEVEL = OptimizationLevel.O2;

    private final Path cacheDirectory;
    private final Cache cache;
    private final Map<String, byte[]> sources = RuntimeSources.read("");

    /** The stored form of a library. */
    public record Archive(List<LibraryMember> members) {}

    LibraryBuilder(Path cacheDirectory) {
        this.cacheDirectory = cacheDirectory.toAbsolutePath();
        this.cache = new DiskCache(cacheDirectory);
    }

    /** The arguments are the directory of the classes and a directory for intermediate files. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        LibraryBuilder builder = new LibraryBuilder(Path.of(arguments[1]));
        for (Abi abi : Abi.values()) {
            Path file = Path.of(arguments[0], resourceName(abi));
            Files.createDirectories(requireNonNull(file.getParent()));
            AtomicFile.write(file, builder.archive(abi));
        }
    }

    /** Outside the directory {@code convoy}, since it is derived and need not count in the build id. */
    static String resourceName(Abi abi) {
        return "convoy-library/" + abi.name().toLowerCase(Locale.ROOT) + ".archive";
    }

    static List<LibraryMember> decode(byte[] archive) {
        return CODEC.decode(archive, Archive.class).members();
    }

    byte[] archive(Abi abi) throws InterruptedException {
        Path headers = RuntimeSources.headers(cacheDirectory, OperationSet.BASE);
        Path directory = cacheDirectory
                .resolve("runtime")
                .resolve(RuntimeSources.key(sources).hex());
        RuntimeSources.write(directory, sources);
        Map<String, byte[]> included = new TreeMap<>(sources);
        included.keySet().removeIf(name -> name.endsWith(".c") || Clang.isCpp(name));
        String context = FORMAT + " " + BuildId.LLVM_VERSION + " "
                + ContentKey.ofText(OperationHeader.text(OperationSet.BASE)) + RuntimeSources.key(included);

        ExecutorService pool = Threads.pool("library", Runtime.getRuntime().availableProcessors());
        try {
            List<Future<List<LibraryMember>>> compiling = new ArrayList<>();
            for (String name : sources.keySet()) {
                if (!included.containsKey(name)) {
                    Clang clang = new Clang(LibraryMember.isEmulation(name) ? abi.withWideTypes() : abi, headers);
                    compiling.add(pool.submit(() -> members(clang, directory, name, context)));
                }
            }
            List<LibraryMember> members = new ArrayList<>();
            for (Future<List<LibraryMember>> file : compiling) {
                members.addAll(Threads.await(file));
            }
            return CODEC.encode(new Archive(members));
        } finally {
            Threads.stop(pool);
        }
    }

    private List<LibraryMember> members(Clang clang, Path directory, String name, String context)
            throws InterruptedException {
        List<String> flags = clang.flags(name, LEVEL, Clang.isCpp(name) ? CPP_FLAGS : FLAGS);
        String source = new String(requireNonNull(sources.get(name)), StandardCharsets.UTF_8);
        // A file that includes another member's source depends on more than the headers.
        String others = source.contains(".c\"") ? directory.toString() : "";
        ContentKey key = ContentKey.ofText("library member", context, flags.toString(), name, source, others);
        Optional<byte[]> cached = cache.get(key);
        if (cached.isPresent()) {
            return decode(cached.get());
        }
        ToolRun run = clang.compile(directory, name, flags);
        if (!run.succeeded()) {
            throw new ConvoyException("cannot compile the C runtime:\n" + run.messages());
        }
        try (LlvmModule module = LlvmModule.parse(name, run.output())) {
            clang.finish(module, LEVEL, flags);
            List<LibraryMember> members = MemberSplitter.split(name, module);
            cache.put(key, CODEC.encode(new Archive(members)));
            return members;
        }
    }
}

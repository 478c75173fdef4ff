package convoy.ops.compile;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.frontend.Clang;
import convoy.common.frontend.Platform;
import convoy.common.frontend.ToolRun;
import convoy.common.frontend.WarningFlags;
import convoy.common.job.Diagnostic;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.StepOutput;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.LlvmTools;
import convoy.common.llvm.ModuleEditor;
import convoy.common.store.Cache;
import convoy.common.store.FileFaults;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles C and C++ files to bitcode, unless the cache has it. The preprocessor is asked every time which files a
 * source needs, and their content makes the key. A result is stored only if the compile provably read just that.
 */
final class SourceCompiler {
    private static final Path HERE = Path.of("");
    private static final int SOURCES_PER_SCAN = 16;

    /** With these, Clang writes a rule of the user's, which no entry of the cache holds. */
    private static final Pattern WRITES_RULE = Pattern.compile("-M.*|-Wp,(.*,)?-(M|dependency-).*");

    private static final Pattern UNKNOWN_OPERATION = Pattern.compile("undeclared \\w+ '_(TCE|OA)(FU|AS)?_");
    private static final String WHERE_OPERATIONS_ARE =
            "convoy: note: an operation's macro needs its .opp file in the working"
                    + " directory, or in a directory that TCE_OSAL_PATH names";
    private static final String CRASH = "Clang crashed on this file, as it does when statements or expressions nest"
            + " some hundred thousand levels deep; break up any such chain";

    private final Platform platform;
    private final OptimizationLevel level;
    private final Cache cache;
    private final Clang clang;

    SourceCompiler(Platform platform, OptimizationLevel level, Cache cache) {
        this.platform = platform;
        this.level = level;
        this.cache = cache;
        this.clang = new Clang(platform);
    }

    /** Sources that are compiled with the same flags from the user. */
    final class Batch {
        private final List<String> userFlags;
        private final Map<List<Object>, List<Path>> alike = new LinkedHashMap<>();
        private final Map<Path, Future<Map<Path, Dependencies>>> scans = new HashMap<>();

        private Batch(List<String> userFlags) {
            this.userFlags = userFlags;
        }

        /** Returns the file's compile, which may be run after {@link #scan}. */
        FutureTask<StepOutput> add(Path file) {
            List<String> flags = flags(file, Sources.nameRule(userFlags, Sources.objectName(file, ".o")));
            if (userFlags.stream().noneMatch(WRITES_RULE.asMatchPredicate())) {
                String extension = file.toString().replaceFirst(".*[./]", "");
                alike.computeIfAbsent(List.of(flags, extension), kind -> new ArrayList<>())
                        .add(file);
            }
            return new FutureTask<>(() -> {
                Future<Map<Path, Dependencies>> scan = scans.get(file);
                return compile(
                        file, flags, scan == null ? null : Threads.await(scan).get(file));
            });
        }

        void scan(Executor threads) {
            for (List<Path> files : alike.values()) {
                List<String> flags = flags(files.get(0), userFlags);
                for (int from = 0; from < files.size(); from += SOURCES_PER_SCAN) {
                    List<Path> some = files.subList(from, Math.min(files.size(), from + SOURCES_PER_SCAN));
                    var scan = new FutureTask<>(() -> Dependencies.scan(clang, some, flags));
                    some.forEach(file -> scans.put(file, scan));
                    threads.execute(scan);
                }
            }
        }
    }

    Batch batch(List<String> userFlags) {
        return new Batch(userFlags);
    }

    private StepOutput compile(Path file, List<String> flags, @Nullable Dependencies dependencies)
            throws InterruptedException {
        Optional<Snapshot> before = Optional.ofNullable(dependencies).flatMap(this::snapshot);
        byte[] source = FileFaults.read(file);
        ToolRun drained = dependencies == null ? null : dependencies.drained();
        if (drained != null) {
            return finish(file, source, flags, clang.compilePreprocessed(HERE, file.toString(), flags, drained));
        }
        if (dependencies == null || before.isEmpty()) {
            return finish(file, source, flags, clang.compile(HERE, file.toString(), flags));
        }
        ContentKey key = ContentKey.ofText(
                "source",
                BuildId.current().hex(),
                platform.headers()
                        .map(headers -> String.valueOf(headers.getFileName()))
                        .orElse(""),
                file.toString(),
                String.join("\0", flags),
                before.get().key().hex());
        Optional<StepOutput> cached = StepOutput.find(cache, key);
        if (cached.isPresent()) {
            return cached.get();
        }
        List<String> reporting =
                Stream.concat(flags.stream(), Dependencies.REPORT.stream()).toList();
        ToolRun run = clang.compile(HERE, file.toString(), reporting);
        StepOutput output = finish(file, source, flags, Dependencies.withoutReport(run));
        if (dependencies.areThoseOf(run)
                && snapshot(dependencies).filter(before.get()::isSameAs).isPresent()) {
            output.store(cache, key);
        }
        return output;
    }

    private Optional<Snapshot> snapshot(Dependencies dependencies) {
        return Snapshot.of(
                dependencies,
                Stream.concat(platform.headers().stream(), Stream.of(LlvmTools.path("lib")))
                        .toList());
    }

    StepOutput preprocess(Path file, List<String> userFlags, String action) throws InterruptedException {
        List<String> flags = flags(file, userFlags);
        ToolRun run = clang.run(HERE, file.toString(), flags, List.of(action));
        return new StepOutput(run.output(), check(file, flags, run, run.messages()));
    }

    private List<String> flags(Path file, List<String> userFlags) {
        List<String> flags = clang.flags(file.toString(), level, userFlags);
        // Clang gets a larger stack when it needs one.
        flags.add("-Wno-stack-exhausted");
        if (userFlags.contains("-g") || file.isAbsolute()) {
            flags.add("-fdebug-prefix-map=" + HERE.toAbsolutePath() + "/=");
        }
        return flags;
    }

    private StepOutput finish(Path file, byte[] source, List<String> flags, ToolRun run) {
        List<Diagnostic> warnings =
                check(file, flags, run, platform.hasNarrowTypes() ? LostBits.explain(run.messages()) : run.messages());
        if (platform.hasNarrowTypes()) {
            WarningFlags.severity(flags, "literal-range")
                    .flatMap(severity -> LostBits.findSilentLoss(
                            file.toString(), new String(source, StandardCharsets.ISO_8859_1), severity))
                    .ifPresent(warnings::add);
        }
        if (warnings.stream().anyMatch(Diagnostic::isError)) {
            throw Diagnostic.failure(warnings);
        }
        try (LlvmModule module = LlvmModule.parse(file.toString(), run.output())) {
            clang.finish(module, level, flags);
            new ModuleEditor(module).setSourceName(String.valueOf(file.getFileName()));
            return new StepOutput(module.toBitcode(), warnings);
        }
    }

    private List<Diagnostic> check(Path file, List<String> flags, ToolRun run, String messages) {
        if (!run.succeeded()) {
            String hint = UNKNOWN_OPERATION.matcher(messages).find()
                    ? "\n" + WHERE_OPERATIONS_ARE
                    : clang.advice(file.toString(), flags, messages)
                            .map(advice -> "\nconvoy: note: " + advice)
                            .orElse("");
            throw new ConvoyException(messages.contains("error: ") ? messages + hint : file + ": " + CRASH);
        }
        List<Diagnostic> warnings = new ArrayList<>();
        if (!messages.isEmpty()) {
            warnings.add(new Diagnostic(Diagnostic.Severity.WARNING, messages));
        }
        return warnings;
    }
}

package convoy.ops.compile;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.frontend.Clang;
import convoy.common.frontend.Platform;
import convoy.common.frontend.ToolRun;
import convoy.common.job.Diagnostic;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.StepOutput;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.LlvmTools;
import convoy.common.llvm.ModuleEditor;
import convoy.common.store.AtomicFile;
import convoy.common.store.Cache;
import convoy.common.store.FileFaults;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compiles one C or C++ file to bitcode, unless the cache has it for the same text, headers and flags. */
final class SourceCompiler {
    private static final Path HERE = Path.of("");
    private static final Pattern UNKNOWN_OPERATION = Pattern.compile("undeclared \\w+ '_(TCE|OA)(FU|AS)?_");
    private static final String WHERE_OPERATIONS_ARE =
            "convoy: note: an operation's macro needs its .opp file in the working"
                    + " directory, or in a directory that TCE_OSAL_PATH names";

    private final Platform platform;
    private final OptimizationLevel level;
    private final Path scratchDirectory;
    private final Cache cache;
    private final Clang clang;

    SourceCompiler(Platform platform, OptimizationLevel level, Path scratchDirectory, Cache cache) {
        this.platform = platform;
        this.level = level;
        this.scratchDirectory = scratchDirectory.toAbsolutePath();
        this.cache = cache;
        this.clang = new Clang(platform);
    }

    StepOutput compile(Path file, List<String> userFlags) throws InterruptedException {
        byte[] source = FileFaults.read(file);
        List<String> flags = flags(file, Sources.nameRule(userFlags, Sources.objectName(file, ".o")));
        // Only Clang can write the dependency file that the user asked for.
        if (userFlags.contains("-MMD")) {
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
                ContentKey.of(source).hex());
        Optional<StepOutput> cached = cache.get(key)
                .flatMap(list -> Dependencies.decode(list).key(key, flags))
                .flatMap(fullKey -> StepOutput.find(cache, fullKey));
        if (cached.isPresent()) {
            return cached.get();
        }
        Path rule = AtomicFile.temporaryBeside(scratchDirectory.resolve("rule"));
        try {
            long started = System.currentTimeMillis();
            List<String> withRule = new ArrayList<>(flags);
            withRule.addAll(List.of("-MD", "-MT", "target", "-MF", rule.toString()));
            StepOutput output = finish(file, source, flags, clang.compile(HERE, file.toString(), withRule));
            Dependencies read = Dependencies.ofRule(
                    rule,
                    Stream.concat(platform.headers().stream(), Stream.of(LlvmTools.path("lib")))
                            .toList());
            Optional<ContentKey> fullKey = read.key(key, flags);
            if (fullKey.isPresent() && !read.changedSince(started)) {
                output.store(cache, fullKey.get());
                cache.put(key, read.encode());
            }
            return output;
        } finally {
            rule.toFile().delete();
        }
    }

    StepOutput preprocess(Path file, List<String> userFlags, String action) throws InterruptedException {
        ToolRun run = clang.run(HERE, file.toString(), flags(file, userFlags), List.of(action));
        return new StepOutput(run.output(), check(file, run, run.messages()));
    }

    private List<String> flags(Path file, List<String> userFlags) {
        List<String> flags = clang.flags(file.toString(), level, userFlags);
        if (userFlags.contains("-g") || file.isAbsolute()) {
            flags.add("-fdebug-prefix-map=" + HERE.toAbsolutePath() + "/=");
        }
        return flags;
    }

    private StepOutput finish(Path file, byte[] source, List<String> flags, ToolRun run) {
        List<Diagnostic> warnings =
                check(file, run, platform.hasNarrowTypes() ? LostBits.explain(run.messages()) : run.messages());
        if (platform.hasNarrowTypes() && !flags.contains("-w")) {
            LostBits.findSilentLoss(file.toString(), new String(source, StandardCharsets.ISO_8859_1))
                    .ifPresent(warnings::add);
        }
        try (LlvmModule module = LlvmModule.parse(file.toString(), run.output())) {
            clang.finish(module, level, flags);
            new ModuleEditor(module).setSourceName(String.valueOf(file.getFileName()));
            return new StepOutput(module.toBitcode(), warnings);
        }
    }

    private static List<Diagnostic> check(Path file, ToolRun run, String messages) {
        if (!run.succeeded()) {
            String hint = UNKNOWN_OPERATION.matcher(messages).find() ? "\n" + WHERE_OPERATIONS_ARE : "";
            throw new ConvoyException(
                    messages.contains("error: ") ? messages + hint : file + ": Clang crashed on this file");
        }
        List<Diagnostic> warnings = new ArrayList<>();
        if (!messages.isEmpty()) {
            warnings.add(new Diagnostic(Diagnostic.Severity.WARNING, messages));
        }
        return warnings;
    }
}

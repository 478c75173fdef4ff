package convoy.common.frontend;

import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.LlvmTools;
import convoy.common.llvm.RegisterVariables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs Clang for one platform. */
public final class Clang {
    /** Has the bitcode carry source positions for LLVM's remarks, without debug information. */
    public static final String KEEP_POSITIONS = "-Rpass-missed=^$";

    /** What every pipeline starts with anyway. Done per file, it shrinks the work of the serial link. */
    private static final String CLEAN_UP = "function(lower-expect,simplifycfg,sroa,early-cse)";

    private static final List<String> FIXED_FLAGS = List.of(
            "--no-default-config",
            "-fno-ident",
            "-fdiscard-value-names",
            "-fno-vectorize",
            "-fno-slp-vectorize",
            "-fno-crash-diagnostics",
            "-fdebug-compilation-dir=.",
            "-Wno-unknown-warning-option",
            "-Xclang",
            "-disable-llvm-passes",
            "-Xclang",
            "-disable-O0-optnone");
    private static final List<String> TO_BITCODE = List.of("-c", "-emit-llvm");
    private static final List<String> CPP_EXTENSIONS = List.of(".cc", ".cpp", ".cxx", ".c++", ".C", ".ii");

    private final Platform platform;

    public Clang(Platform platform) {
        this.platform = platform;
    }

    /** {@code headers} holds the C library's headers and {@code tceops.h}. */
    public Clang(Abi abi, Path headers) {
        this(new Platform.Tta(abi, headers));
    }

    public static boolean isCpp(String file) {
        return CPP_EXTENSIONS.stream().anyMatch(file::endsWith);
    }

    private static boolean isCpp(String file, List<String> flags) {
        return isCpp(file) || flags.contains("c++");
    }

    /** The flags that decide the bitcode, apart from the place of the headers. */
    public List<String> flags(String file, OptimizationLevel level, List<String> extra) {
        List<String> flags = new ArrayList<>(platform.clangFlags(isCpp(file, extra)));
        flags.addAll(FIXED_FLAGS);
        flags.add("-" + level.spelling());
        flags.addAll(extra);
        if (platform instanceof Platform.Tta && isCpp(file, extra)) {
            // After the user's flags, so that a build's -fexceptions changes nothing.
            flags.add("-fno-exceptions");
        }
        return flags;
    }

    /** What to do about a failed compile, if Clang's own messages do not say. */
    public Optional<String> advice(String file, List<String> flags, String messages) {
        return platform instanceof Platform.Tta tta && isCpp(file, flags)
                ? CxxAdvice.on(messages, tta.abi(), flags)
                : Optional.empty();
    }

    /** Compiles to raw bitcode; {@code file} is relative to {@code directory}. */
    public ToolRun compile(Path directory, String file, List<String> flags) throws InterruptedException {
        ToolRun run = run(directory, file, flags, TO_BITCODE);
        return platform instanceof Platform.Tta && Clobbers.mayBeTheCause(run)
                ? compileWithoutClobbers(directory, file, flags)
                : run;
    }

    private ToolRun compileWithoutClobbers(Path directory, String file, List<String> flags)
            throws InterruptedException {
        ToolRun text = run(directory, file, flags, List.of("-E"));
        return text.succeeded() ? compilePreprocessed(directory, file, flags, text) : text;
    }

    /** Compiles what {@code -E} gave for the file. Warnings can no longer tell what came from a macro. */
    public ToolRun compilePreprocessed(Path directory, String file, List<String> flags, ToolRun text)
            throws InterruptedException {
        List<String> action = new ArrayList<>(TO_BITCODE);
        action.addAll(List.of("-Qunused-arguments", "-x", isCpp(file, flags) ? "c++-cpp-output" : "cpp-output"));
        byte[] input = platform instanceof Platform.Tta ? Clobbers.withoutMachineNames(text.output()) : text.output();
        ToolRun run = ToolRun.of("clang", arguments("-", flags, action), directory, input);
        return new ToolRun(run.succeeded(), run.output(), (text.messages() + "\n" + run.messages()).strip());
    }

    /** Runs Clang with an action such as {@code -E}, and collects the output. */
    public ToolRun run(Path directory, String file, List<String> flags, List<String> action)
            throws InterruptedException {
        return ToolRun.of("clang", arguments(file, flags, action), directory, new byte[0]);
    }

    private List<String> arguments(String file, List<String> flags, List<String> action) {
        List<String> arguments = new ArrayList<>(flags);
        if (platform instanceof Platform.Tta || !isCpp(file, flags)) {
            arguments.removeIf(Libcxx::isChoice);
        }
        if (platform instanceof Platform.Tta tta && isCpp(file, flags)) {
            Libcxx.choose(tta.abi(), flags)
                    .ifPresent(library ->
                            arguments.addAll(library.clangFlags(tta.directory().toAbsolutePath())));
        }
        platform.headers().ifPresent(headers -> {
            arguments.addAll(List.of("-isystem", headers.toString(), "-include", OperationHeader.NAME));
            arguments.add("-ffile-prefix-map=" + headers + "=convoy/include");
        });
        arguments.add("-ffile-prefix-map=" + LlvmTools.path("lib") + "=convoy/clang");
        arguments.addAll(action);
        arguments.addAll(List.of("-o", "-", "--", file));
        return arguments;
    }

    /** Prepares Clang's raw module for linking. */
    public void finish(LlvmModule module, OptimizationLevel level, List<String> flags) {
        RegisterVariables.constrainOperands(module);
        platform.finish(module, flags);
        if (level != OptimizationLevel.O0) {
            module.runPasses(CLEAN_UP);
        }
    }
}

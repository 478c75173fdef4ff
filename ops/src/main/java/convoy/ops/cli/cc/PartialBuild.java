package convoy.ops.cli.cc;

import convoy.common.frontend.Abi;
import convoy.common.job.Job;
import convoy.common.job.MachineFiles;
import convoy.common.job.NativeTarget;
import convoy.common.operation.OperationSet;
import convoy.common.store.AtomicFile;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.console.Console;
import convoy.ops.cli.options.CompileOptions;
import convoy.ops.cli.options.CompilerDialect;
import convoy.ops.cli.options.TargetOptions;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.FrontEnd;
import convoy.ops.compile.MergedModule;
import convoy.ops.compile.Outputs;
import convoy.ops.compile.Request;
import convoy.ops.compile.Sources;
import convoy.ops.compile.Stage;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The forms of {@code cc} that stop before code generation, and so mostly need no machine. */
final class PartialBuild extends CommandPart {

    @Option(
            names = {"-c", "--compile-only"},
            description = "Compile each file to an object, which holds bitcode.")
    private boolean compileOnly;

    @Option(
            names = "--emit-llvm",
            description = "Link the files into one of bitcode, or of text if its name ends in .ll. With =linked,"
                    + " internalize it too; with =optimized, also optimize it.")
    private boolean emitLlvm;

    private Stage stage = Stage.MERGED;

    @Option(names = "-E", description = "Only preprocess.")
    private boolean preprocess;

    @Option(
            names = {"-M", "-MM"},
            hidden = true)
    private boolean listHeaders;

    @Option(names = "--little-endian", description = "Without -a: compile for little-endian machines, not big-endian.")
    private boolean littleEndian;

    @Option(names = "--little-endian64", description = "Without -a: compile for 64-bit machines.")
    private boolean littleEndian64;

    @Option(names = CompilerDialect.STAGE, hidden = true)
    void stage(String name) {
        emitLlvm = true;
        stage = switch (name) {
            case "merged" -> Stage.MERGED;
            case "linked" -> Stage.LINKED;
            case "optimized" -> Stage.OPTIMIZED;
            default -> throw wrong("--emit-llvm= takes merged, linked or optimized, not '" + name + "'");
        };
    }

    boolean isRequested(@Nullable Path output) {
        boolean namesBitcode = output != null && output.toString().matches(".*\\.(bc|ll)");
        return compileOnly || emitLlvm || preprocess || listHeaders || namesBitcode;
    }

    void run(CompileOptions options, TargetOptions target, @Nullable Path output, Console console)
            throws InterruptedException {
        if (stage != Stage.MERGED && (compileOnly || preprocess || listHeaders)) {
            throw wrong("-c and -E stop before the link; leave them out to get its result");
        }
        if (stage == Stage.OPTIMIZED && !target.isGiven()) {
            throw wrong("--emit-llvm=optimized optimizes for a machine; name it with -a or --target");
        }
        MachineFiles machine = target.isGiven() ? target.read() : null;
        options.validate(machine);
        Sources sources = options.sources();
        try (Compiler compiler = options.newCompiler()) {
            if (preprocess || listHeaders) {
                preprocess(frontEnd(compiler, machine, options), sources, output, console);
            } else if (compileOnly) {
                compileEach(frontEnd(compiler, machine, options), sources, output, console);
            } else {
                Outputs.writeModule(
                        merge(compiler, machine, options, console), output != null ? output : Path.of("a.bc"));
            }
        }
    }

    private byte[] merge(Compiler compiler, @Nullable MachineFiles machine, CompileOptions options, Console console)
            throws InterruptedException {
        if (machine != null && (machine.nativeTarget() != null || stage == Stage.OPTIMIZED)) {
            return compiler.merge(
                    compiler.prepare(options.request(machine), console::print, console), stage, console::print);
        }
        List<Job.Module> modules =
                frontEnd(compiler, machine, options).read(options.sources(), console::print, console);
        return MergedModule.forTta(
                modules,
                abi(machine, options),
                machine == null ? "chosen" : machine.name(),
                options.linkOptions(false),
                stage,
                console::print);
    }

    private FrontEnd frontEnd(Compiler compiler, @Nullable MachineFiles machine, CompileOptions options)
            throws InterruptedException {
        NativeTarget target = machine == null ? null : machine.nativeTarget();
        if (target != null) {
            return compiler.frontEnd(target, options.optimizationLevel());
        }
        OperationSet operations = machine == null ? Request.userOperations() : machine.operations();
        return compiler.frontEnd(abi(machine, options), operations, options.optimizationLevel());
    }

    private Abi abi(@Nullable MachineFiles machine, CompileOptions options) {
        return machine == null
                ? Abi.of(littleEndian || littleEndian64, littleEndian64 ? 64 : 32, options.wideTypes())
                : Abi.of(machine.machine(), options.wideTypes());
    }

    private void preprocess(FrontEnd frontEnd, Sources sources, @Nullable Path output, Console console)
            throws InterruptedException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (Path file : sources.files()) {
            text.writeBytes(
                    frontEnd.preprocess(file, sources.clangFlags(), listHeaders ? "-MM" : "-E", console::print));
        }
        if (output == null) {
            System.out.writeBytes(text.toByteArray());
            System.out.flush();
        } else {
            AtomicFile.write(output, text.toByteArray());
        }
    }

    private void compileEach(FrontEnd frontEnd, Sources sources, @Nullable Path output, Console console)
            throws InterruptedException {
        if (output != null && sources.files().size() > 1) {
            throw wrong("-c with -o takes one file; to link several into one, use --emit-llvm");
        }
        for (Path file : sources.files()) {
            if (file.toString().matches(".*\\.[ao]")) {
                throw wrong(file + " is compiled already; leave out -c to link it");
            }
            Path object = output != null ? output : Sources.objectName(file, emitLlvm ? ".bc" : ".o");
            Sources one =
                    new Sources(List.of(file), Sources.nameRule(sources.clangFlags(), object), List.of(), List.of());
            Outputs.writeModule(
                    frontEnd.read(one, console::print, console).get(0).bitcode(), object);
        }
    }
}

package convoy.ops.cli;

import static java.util.Objects.requireNonNull;

import convoy.common.frontend.Abi;
import convoy.common.job.Job;
import convoy.common.job.MachineFiles;
import convoy.common.llvm.LlvmModule;
import convoy.common.operation.OperationSet;
import convoy.common.store.AtomicFile;
import convoy.coordinator.link.Linker;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.FrontEnd;
import convoy.ops.compile.Request;
import convoy.ops.compile.Sources;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The forms of {@code cc} that stop before code generation, and so need no machine. */
final class PartialBuild {
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(
            names = {"-c", "--compile-only"},
            description = "Compile each file to an object, which holds bitcode.")
    private boolean compileOnly;

    @Option(
            names = "--emit-llvm",
            description = "Link the files into one of bitcode, or of text if its name ends in .ll.")
    private boolean emitLlvm;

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

    boolean isRequested(@Nullable Path output) {
        boolean namesBitcode = output != null && output.toString().matches(".*\\.(bc|ll)");
        return compileOnly || emitLlvm || preprocess || listHeaders || namesBitcode;
    }

    void run(CompileOptions options, @Nullable Path adf, @Nullable Path output, Console console)
            throws InterruptedException {
        MachineFiles machine = adf == null ? null : Request.readMachine(adf);
        Abi abi = machine == null
                ? Abi.of(littleEndian || littleEndian64, littleEndian64 ? 64 : 32, options.wideTypes())
                : Abi.of(machine.machine(), options.wideTypes());
        OperationSet operations = machine == null ? Request.userOperations() : machine.operations();
        Sources sources = options.sources();
        try (Compiler compiler = options.newCompiler()) {
            FrontEnd frontEnd = compiler.frontEnd(abi, operations, options.optimizationLevel());
            if (preprocess || listHeaders) {
                preprocess(frontEnd, sources, output, console);
            } else if (compileOnly) {
                compileEach(frontEnd, sources, output, console);
            } else {
                List<Job.Module> modules = frontEnd.read(sources, console::print, console);
                String target = machine == null ? "chosen" : machine.name();
                try (LlvmModule merged = Linker.merge(modules, abi, target, console::print)) {
                    write(output != null ? output : Path.of("a.bc"), merged);
                }
            }
        }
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
            byte[] bitcode = frontEnd.read(one, console::print, console).get(0).bitcode();
            try (LlvmModule module = LlvmModule.parse(file.toString(), bitcode)) {
                write(object, module);
            }
        }
    }

    private static void write(Path file, LlvmModule module) {
        boolean text = file.toString().endsWith(".ll");
        AtomicFile.write(file, text ? module.toText().getBytes(StandardCharsets.UTF_8) : module.toBitcode());
    }

    private ParameterException wrong(String message) {
        return new ParameterException(requireNonNull(command).commandLine(), message);
    }
}

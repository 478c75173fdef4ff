package convoy.ops.backend;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.MachineFiles;
import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.ops.compile.Request;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A program for a machine, with what tests ask of it. */
record Build(Request request) {
    static final Path SOURCES = TargetRunner.TEST_PROGRAMS.resolveSibling("backend");

    static Build of(Machine machine, OperationSet operations, Path source, String... options) {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.add(SOURCES.resolve(source).toString());
        Request request = TargetRunner.request(TargetRunner.exampleMachine("dsp"), arguments);
        OperationSet usable =
                operations.emulating(request.machine().operations().emulated());
        return new Build(request.with(new MachineFiles("test.adf", AdfWriter.write(machine), usable)));
    }

    /** A program that can use {@code check.h}, written to the directory. */
    static Build ofText(Machine machine, OperationSet operations, Path directory, String text, String... options)
            throws IOException {
        Path source = Files.writeString(directory.resolve("m.c"), "#include \"check.h\"\n" + text + "\n");
        String[] all = Stream.concat(Stream.of(options), Stream.of("-I" + TargetRunner.TEST_PROGRAMS))
                .toArray(String[]::new);
        return of(machine, operations, source, all);
    }

    static Build of(Machine machine, String source, String... options) {
        return of(machine, OperationSet.BASE, Path.of(source), options);
    }

    static Machine example(String name) {
        return AdfReader.read(TargetRunner.exampleMachine(name));
    }

    /** Takes the first schedule that the search finds, which is many times quicker. */
    Build hasty() {
        CodeOptions options = request.codeOptions();
        return new Build(new Request(
                request.machine(),
                request.sources(),
                request.linkOptions(),
                new CodeOptions(options.level(), 0, options.inlineThreshold(), options.unrollThreshold(), false)));
    }

    String output() throws InterruptedException {
        TargetRunner.Outcome outcome = TargetRunner.shared().run(request);
        assertThat(outcome.fault()).isEmpty();
        return outcome.output();
    }

    String fault() throws InterruptedException {
        return TargetRunner.shared().run(request).fault();
    }

    void passesItsChecks() throws InterruptedException {
        assertThat(output()).isEqualTo("done\n");
    }

    List<String> remarks() throws InterruptedException {
        return TargetRunner.shared().compile(request).diagnostics().stream()
                .map(Diagnostic::message)
                .toList();
    }

    /** The destination of every move, in assembly. */
    List<String> destinations() throws InterruptedException {
        return moves().stream()
                .map(move -> Notation.of(move.destination()))
                .distinct()
                .toList();
    }

    List<Move> moves() throws InterruptedException {
        byte[] tpef = TargetRunner.shared().compile(request).program();
        return TpefReader.read("the program", tpef, request.machine().machine()).instructions().stream()
                .flatMap(instruction -> instruction.moves().stream())
                .toList();
    }

    List<Instruction> procedure(String name) throws InterruptedException {
        byte[] tpef = TargetRunner.shared().compile(request).program();
        Program program = TpefReader.read("the program", tpef, request.machine().machine());
        List<Program.CodeLabel> from = program.procedures().stream()
                .dropWhile(label -> !label.name().equals(name))
                .toList();
        return program.instructions()
                .subList(
                        from.get(0).address(),
                        from.size() > 1
                                ? from.get(1).address()
                                : program.instructions().size());
    }

    List<String> procedures() throws InterruptedException {
        byte[] tpef = TargetRunner.shared().compile(request).program();
        return TpefReader.read("the program", tpef, request.machine().machine()).procedures().stream()
                .map(Program.CodeLabel::name)
                .toList();
    }
}

package convoy.ops.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.common.machine.AdfReader;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.ops.openasip.Executables;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.lsp4j.debug.Breakpoint;
import org.eclipse.lsp4j.debug.ContinueArguments;
import org.eclipse.lsp4j.debug.InstructionBreakpoint;
import org.eclipse.lsp4j.debug.NextArguments;
import org.eclipse.lsp4j.debug.PauseArguments;
import org.eclipse.lsp4j.debug.SetInstructionBreakpointsArguments;
import org.eclipse.lsp4j.debug.StackFrame;
import org.eclipse.lsp4j.debug.StepBackArguments;
import org.eclipse.lsp4j.debug.StepInArguments;
import org.eclipse.lsp4j.debug.StepOutArguments;
import org.eclipse.lsp4j.debug.SteppingGranularity;
import org.eclipse.lsp4j.debug.Variable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code convoy debug}, as an editor sees it. */
class DebugTest {
    private static final Path RESOURCES = Invocation.ROOT.resolve("ops/src/test/resources/convoy/ops/debug");
    private static final Path VALUES = RESOURCES.resolve("values.c");
    private static final Path OPTIMIZED = RESOURCES.resolve("optimized.c");
    private static final String UNASSIGNED = "<not available: not assigned yet>";

    @TempDir
    static Path directory;

    private static Path compile(Path machine, String name, Object... arguments) {
        Path program = directory.resolve(name + ".tpef");
        if (!Files.exists(program)) {
            Invocation.of("cc", "-a", machine, "--cache-dir", Invocation.CACHE, "-o", program, List.of(arguments))
                    .succeeded();
        }
        return program;
    }

    private static Path unoptimized() {
        return compile(Invocation.DSP, "values", "-g", "-O0", "--partitions", 2, VALUES);
    }

    private static Editor debugValues() throws Exception {
        return new Editor().launch(unoptimized(), Invocation.DSP, Map.of());
    }

    private static String at(String function, String comment) throws IOException {
        return function + ":" + Editor.lineOf(VALUES, comment);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dsp", "big", "64"})
    void showsEveryKindOfValueInEveryByteOrderAndWordSize(String kind) throws Exception {
        Path machine = kind.equals("dsp") ? Invocation.DSP : directory.resolve(kind + ".adf");
        if (!kind.equals("dsp")) {
            Invocation.of("machine", "new", "-o", machine, kind.equals("big") ? "--big-endian" : "--word-bits=64")
                    .succeeded();
        }
        Path program = kind.equals("dsp") ? unoptimized() : compile(machine, kind, "-g", "-O0", VALUES);
        try (Editor editor = new Editor().launch(program, machine, Map.of())) {
            editor.runTo(VALUES, "sums");
            Map<String, String> shown = new HashMap<>();
            for (String scope : List.of("Globals", "Locals")) {
                editor.scope(scope)
                        .forEach((name, variable) -> shown.put(
                                name,
                                variable.getType() + " = " + variable.getValue().replaceAll("0x\\w{2,}", "ADDRESS")));
            }
            assertThat(shown)
                    .contains(
                            entry("first", "node = {key = 1, next = ADDRESS}"),
                            entry("flags", "struct flags = {low = 5, middle = -9, high = 3000, tint = RED}"),
                            entry("grid", "short[2][3] = {{1, 2, 3}, {-4, -5, -6}}"),
                            entry("text", "const char * = ADDRESS \"two\\n\\\"words\\\"\""),
                            entry("wide", "long long = -5000000000"),
                            entry("single", "float = 0.1"),
                            entry("twice", "double = -2.5e100"),
                            entry("most", "long double = 1.5"),
                            entry("limit", "const int = 3"),
                            entry("big", "struct big = {cells = {1, 2, 3, 4, 5, 6}}"),
                            entry("count", "int = 5"),
                            entry("result", "int = 11"));
            assertThat(editor.value("word.bytes[0]")).startsWith(kind.equals("big") ? "1 " : "4 ");
            assertThat(editor.value("first.next->key")).isEqualTo("2");
            assertThat(editor.value("*last.next")).isEqualTo("<not available: the pointer is null>");
            assertThat(editor.evaluate(0, "squares").getType()).isEqualTo("int[5]");
            assertThat(editor.value("squares[limit]")).isEqualTo("9");
            assertThat(editor.evaluate(1, "letter").getResult()).isEqualTo("97 'a'");
            assertThat(editor.evaluate(1, "done").getResult()).isEqualTo("false");
            assertThat(editor.evaluate(1, "function"))
                    .matches(f ->
                            f.getType().equals("int (*)(int)") && f.getResult().endsWith("<factorial>"));
            assertThat(editor.children(editor.evaluate(0, "grid[1]").getVariablesReference()))
                    .extracting(Variable::getValue)
                    .containsExactly("-4", "-5", "-6");
        }
    }

    @Test
    void eachLineSeesAllStoresOfTheLinesBeforeAndNoneOfItsOwn() throws Exception {
        try (Editor editor = debugValues()) {
            assertThat(editor.place()).isEqualTo(at("main", "starts"));
            assertThat(editor.scope("Locals")).containsOnlyKeys("function");
            assertThat(editor.value("function")).isEqualTo(UNASSIGNED);
            editor.runTo(VALUES, "outer");
            List<String> seen = new ArrayList<>();
            for (int step = 0; step < 6; step++) {
                seen.add(editor.value("x") + " " + editor.value("total"));
                assertThat(editor.after(editor.adapter.next(new NextArguments())))
                        .isEqualTo("step");
            }
            assertThat(seen).containsExactly("1 0", "1 1", UNASSIGNED + " 2", "20 2", "1 26", "1 37");
            assertThat(editor.scope("Locals")).doesNotContainKeys("x", "calls");
        }
    }

    @Test
    void aBreakpointStopsWhereItsConditionHoldsOrCannotBeTold() throws Exception {
        int line = Editor.lineOf(VALUES, "adds");
        Map<String, String> firstStops = Map.of(
                "i == 2", "2",
                "i > 5 || first.next->key <= i && single < 0.2", "2",
                "squares[i] && !last.next", "1",
                "i == nothing", "0",
                "big", "0");
        for (var expected : firstStops.entrySet()) {
            try (Editor editor = debugValues()) {
                editor.breakIf(expected.getKey(), VALUES, line);
                assertThat(editor.resume()).isEqualTo("breakpoint");
                assertThat(editor.value("i")).as(expected.getKey()).isEqualTo(expected.getValue());
            }
        }
    }

    @Test
    void stepsIntoAndOutOfCallsAndReadsOuterFrames() throws Exception {
        try (Editor editor = debugValues()) {
            editor.runTo(VALUES, "inner");
            assertThat(editor.value("calls")).isEqualTo("4");
            editor.runTo(VALUES, "recurses");
            editor.after(editor.adapter.stepIn(new StepInArguments()));
            assertThat(editor.place()).isEqualTo("factorial:" + (Editor.lineOf(VALUES, "bottom") - 1));
            editor.runTo(VALUES, "bottom");
            assertThat(IntStream.range(0, 3)
                            .mapToObj(frame -> editor.evaluate(frame, "n").getResult()))
                    .containsExactly("1", "2", "3");
            assertThat(editor.frames().get(3).getLine()).isEqualTo(Editor.lineOf(VALUES, "recurses"));
            editor.after(editor.adapter.stepOut(new StepOutArguments()));
            assertThat(editor.value("n")).isEqualTo("2");
            assertThat(editor.resume()).isEqualTo(Editor.ENDED);
            assertThat(editor.output).hasToString("43\n");
            assertThat(editor.exitCode).isEqualTo(3);
        }
    }

    @Test
    void aBreakpointStopsOnceEachTimeItsLineRuns() throws Exception {
        try (Editor editor = debugValues()) {
            assertThat(editor.breakAt(VALUES, 1000)).noneMatch(Breakpoint::isVerified);
            editor.breakAt(VALUES, Editor.lineOf(VALUES, "adds"), Editor.lineOf(VALUES, "leaves"));
            List<String> stops = new ArrayList<>();
            while (editor.resume().equals("breakpoint")) {
                stops.add(editor.place() + " " + editor.value("i"));
            }
            String adds = at("sum", "adds");
            assertThat(stops).containsExactly(adds + " 0", adds + " 1", adds + " 2", at("sum", "leaves") + " 3");
        }
    }

    @Test
    void watchpointsSeeChangesOfTheirOwnBitsAndEndWithTheirFrame() throws Exception {
        try (Editor editor = debugValues()) {
            editor.runTo(VALUES, "adds");
            editor.breakAt(VALUES);
            editor.watch("result", "flags.high");
            List<String> stops = new ArrayList<>();
            while (editor.resume().equals("data breakpoint")) {
                stops.add(editor.place() + " "
                        + editor.value(editor.place().startsWith("sum") ? "result" : "flags.high"));
            }
            assertThat(stops)
                    .containsExactly(at("sum", "adds") + " 7", at("sum", "adds") + " 11", at("main", "field") + " 17");
        }
    }

    @Test
    void stepsByCycleFromAnAddressAndShowsTheBuses() throws Exception {
        try (Editor editor = debugValues()) {
            Program program = TpefReader.read("p", Files.readAllBytes(unoptimized()), AdfReader.read(Invocation.DSP));
            int entry = program.procedures().stream()
                    .filter(each -> each.name().equals("factorial"))
                    .findFirst()
                    .orElseThrow()
                    .address();
            InstructionBreakpoint breakpoint = new InstructionBreakpoint();
            breakpoint.setInstructionReference(Integer.toString(entry));
            SetInstructionBreakpointsArguments request = new SetInstructionBreakpointsArguments();
            request.setBreakpoints(new InstructionBreakpoint[] {breakpoint});
            editor.adapter.setInstructionBreakpoints(request).join();
            assertThat(editor.resume()).isEqualTo("instruction breakpoint");
            assertThat(editor.value("n")).startsWith("<not available");

            Path trace = directory.resolve("trace");
            Invocation.of("sim", "-a", Invocation.DSP, unoptimized(), "--bus-trace", trace)
                    .succeeded();
            List<String> cycles = Files.readAllLines(trace);
            int first = Integer.parseInt(editor.value("$cycle"));
            StepInArguments step = new StepInArguments();
            step.setGranularity(SteppingGranularity.INSTRUCTION);
            for (int cycle = first; cycle < first + 20; cycle++) {
                assertThat(editor
                                .children(
                                        requireNonNull(editor.scope("Registers").get("buses"))
                                                .getVariablesReference())
                                .stream()
                                .map(bus -> bus.getValue().split(" ", -1)[0])
                                .map(value -> String.format("%08x", value.matches("\\d+") ? Long.parseLong(value) : 0))
                                .collect(Collectors.joining(",", editor.value("$cycle") + ",", "")))
                        .isEqualTo(cycles.get(cycle));
                editor.after(editor.adapter.stepIn(step));
            }
        }
    }

    @Test
    void optimizedCodeShowsWhatMemoryIsSureToHoldAndSaysSoOfTheRest() throws Exception {
        Path program =
                compile(Invocation.DSP, "optimized", "-g", "-O2", "--partitions", 1, "-k", "untouched,sum", OPTIMIZED);
        try (Editor editor = new Editor().launch(program, Invocation.DSP, Map.of())) {
            editor.runTo(OPTIMIZED, "notes");
            assertThat(editor.frames()).extracting(StackFrame::getName).startsWith("note", "accumulate", "main");
            assertThat(editor.frames().get(1).getLine()).isEqualTo(Editor.lineOf(OPTIMIZED, "inlines"));
            assertThat(editor.value("sum"))
                    .startsWith("<not available: optimized code in accumulate may hold a newer value");
            assertThat(editor.evaluate(1, "untouched").getResult()).startsWith("<not available: optimized out");
            assertThat(Stream.of("mode", "unread", "pair.right").map(editor::value))
                    .containsOnly("<not available: optimized out>");
            assertThat(Stream.of("untouched", "input", "table").map(editor::value))
                    .containsExactly("11", "3", "{5, 6, 7, 8}");

            editor.runTo(OPTIMIZED, "reports");
            assertThat(editor.value("sum")).isEqualTo("27");

            assertThat(editor.resume()).isEqualTo("exception");
            assertThat(editor.place()).isEqualTo("main:" + Editor.lineOf(OPTIMIZED, "fails"));
            assertThat(editor.errors.toString()).contains("misaligned");
            assertThat(editor.resume()).isEqualTo(Editor.ENDED);
            assertThat(editor.exitCode).isEqualTo(1);
        }
    }

    @Test
    void aProgramGetsItsInputAndCanBePaused() throws Exception {
        Path source = Files.writeString(directory.resolve("two words.c"), """
                #include <fcntl.h>
                #include <unistd.h>
                int main(int argc, char **argv) {
                  char got[2];
                  read(0, got, 1);
                  read(open(argv[1], O_RDONLY), got + 1, 1);
                  write(2, got, 2); // writes
                  for (;;) {}
                }
                """);
        Files.writeString(directory.resolve("typed"), "a");
        Files.writeString(directory.resolve("data"), "b");
        Path program = compile(Invocation.DSP, "input", "-g", "-O0", source);
        try (Editor editor = new Editor()
                .launch(
                        program,
                        Invocation.DSP,
                        Map.of("cwd", directory.toString(), "args", List.of("data"), "stdin", "typed"))) {
            editor.runTo(source, "writes");
            assertThat(editor.value("got")).isEqualTo("\"ab\"");
            editor.after(editor.adapter.next(new NextArguments()));
            assertThat(editor.errors).hasToString("ab");
            editor.adapter.continue_(new ContinueArguments()).join();
            assertThatThrownBy(editor::frames).hasMessageContaining("the program is not stopped");
            assertThat(editor.after(editor.adapter.pause(new PauseArguments()))).isEqualTo("pause");
        }
    }

    @Test
    void malformedMessagesGetNoStackTrace() throws Exception {
        Path requests = Files.writeString(
                directory.resolve("requests"),
                Stream.of("{not json", """
                                {"seq":1,"type":"request","command":"unknown"}""", """
                                {"seq":2,"type":"request","command":"setFunctionBreakpoints",
                                "arguments":{"breakpoints":[null]}}""")
                        .map(message -> "Content-Length: " + message.length() + "\r\n\r\n" + message)
                        .collect(Collectors.joining()));
        List<String> command = new ArrayList<>(Invocation.command());
        command.add("debug");
        Process process = new ProcessBuilder(command)
                .redirectInput(requests.toFile())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("convoy: warning: ", "does not support this request", "lacks its breakpoint")
                .doesNotContain("\tat ", "internal error");
        assertThat(process.waitFor()).isZero();
    }

    @Test
    void mistakesAreRefusedByNameAndTheSessionGoesOn() throws Exception {
        try (Editor editor = new Editor()) {
            assertThatThrownBy(() ->
                            editor.adapter.launch(Map.of("program", "p.tpef")).join())
                    .hasMessageContaining("needs \"machine\"");
            assertThatThrownBy(() -> editor.launch(VALUES, Invocation.DSP, Map.of()))
                    .hasMessageContaining("not a TPEF program");
            assertThatThrownBy(() -> editor.launch(unoptimized(), Invocation.DSP, Map.of("args", 3)))
                    .hasMessageContaining("must be a list of strings");
            editor.launch(unoptimized(), Invocation.DSP, Map.of());
            Map.of(
                            "nothing",
                            "no such variable",
                            "x + 1",
                            "'+' is not understood",
                            "first.left",
                            "node has no member 'left'",
                            "*x",
                            "neither a pointer",
                            "grid[",
                            "ends too early",
                            "$rf.999",
                            "no register")
                    .forEach((expression, problem) ->
                            assertThatThrownBy(() -> editor.value(expression)).hasMessageContaining(problem));
            assertThatThrownBy(() ->
                            editor.adapter.stepBack(new StepBackArguments()).join())
                    .hasMessageContaining("does not support");
            assertThat(editor.value("x")).isEqualTo("1");
        }
    }

    @Test
    void theClientOfVisualStudioCodeDrivesTheCommand() throws Exception {
        Path client = Invocation.ROOT.resolve("ops/src/test/js");
        assumeTrue(
                Executables.isOnPath("node") && Files.isDirectory(client.resolve("node_modules/@vscode")),
                "run 'npm install' in ops/src/test/js");
        Invocation session = Invocation.ofProcess(
                directory,
                "node",
                client.resolve("session.js"),
                Invocation.writeLauncher(directory),
                unoptimized(),
                Invocation.DSP,
                VALUES,
                Editor.lineOf(VALUES, "adds"));
        assertThat(session.succeeded().output()).isEqualTo("passed\n");
    }
}

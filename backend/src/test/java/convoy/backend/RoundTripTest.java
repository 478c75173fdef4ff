package convoy.backend;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.backend.allocate.CallGraph;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MirFunction;
import convoy.backend.text.MirParser;
import convoy.backend.text.MirPrinter;
import convoy.backend.verify.ScheduleChecker;
import convoy.common.Threads;
import convoy.common.frontend.Abi;
import convoy.common.frontend.Clang;
import convoy.common.frontend.ToolRun;
import convoy.common.job.CodeOptions;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.IrReader;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ir.IrFunction;
import convoy.common.program.Instruction;
import convoy.coordinator.library.RuntimeSources;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Takes real functions through the backend twice: as usual, and with nothing but text between one pass and the next.
 * If the text lost anything that a pass reads, the two would come apart.
 */
class RoundTripTest {
    /** The first schedule will do. */
    private static final CodeOptions OPTIONS =
            new CodeOptions(OptimizationLevel.O3, 0, CodeOptions.DEFAULT, CodeOptions.DEFAULT, false);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            backend/src/test/resources/convoy/backend/execution/assembly.c | dsp
            backend/src/test/resources/convoy/backend/execution/calls.c    | minimal
            backend/src/test/resources/convoy/backend/execution/language.c | wide
            backend/src/test/resources/convoy/backend/execution/loops.c    | plain control=hwloop lsu=ald32,ast32
            benchmarks/programs/sobel.c                                    | dsp
            benchmarks/programs/vm.c                                       | plain guards=none
            """)
    void textBetweenThePassesChangesNothing(String source, String description, @TempDir Path headers) throws Exception {
        Plugin plugin = Machines.plugin(description);
        Clang clang = new Clang(
                Abi.of(plugin.target().machine(), true),
                RuntimeSources.headers(headers, plugin.target().operations()));
        String file = Machines.ROOT.resolve(source).toString();
        List<String> flags =
                clang.flags(file, OPTIONS.level(), List.of("-g", "-I" + Machines.ROOT.resolve("runtime/src/test/c")));
        ToolRun run = clang.compile(Path.of(""), file, flags);
        assertThat(run.succeeded()).as(run.messages()).isTrue();

        int functions = Threads.onDeepStack("backend", () -> {
            try (LlvmModule module = LlvmModule.parse(file, run.output())) {
                clang.finish(module, OPTIONS.level(), flags);
                Backend.optimize(module, plugin, OPTIONS);
                List<IrFunction> all = IrReader.read(module).functions();
                all.forEach(function -> compare(function, description));
                return all.size();
            }
        });

        assertThat(functions).isPositive();
    }

    private static void compare(IrFunction source, String description) {
        // The two share nothing, not even the machine's operations.
        InstructionInfo machine = Machines.info(description);
        InstructionInfo other = Machines.info(description);
        MirFunction direct = passes(machine).lower(source, false);
        MirFunction reread = reread(MirPrinter.print(direct, machine), other);
        for (String pass : Passes.names()) {
            passes(machine).run(pass, direct);
            passes(other).run(pass, reread);
            String text = MirPrinter.print(reread, other);
            assertThat(text).as("%s after %s", direct, pass).isEqualTo(MirPrinter.print(direct, machine));
            reread = reread(text, other);
        }
        assertThat(code(reread, other)).as("the code of %s", direct).isEqualTo(code(direct, machine));
    }

    private static MirFunction reread(String text, InstructionInfo machine) {
        MirFunction function = MirParser.parse("dump", text, machine).get(0);
        assertThat(MirPrinter.print(function, machine)).isEqualTo(text);
        return function;
    }

    private static Passes passes(InstructionInfo machine) {
        // The inline assembly has addresses in short immediates.
        return Machines.passes(machine, OPTIONS, 14);
    }

    private static List<Instruction> code(MirFunction function, InstructionInfo machine) {
        FunctionPlan plan = passes(machine).plan(function, new CallGraph(machine.target.convention()));
        return new FunctionScheduler(
                        machine.target, new ScheduleChecker(machine.target), OPTIONS, List.of(plan), unused -> {})
                .write(plan, unused -> {})
                .instructions();
    }
}

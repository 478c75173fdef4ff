package convoy.explore.profile;

import convoy.common.TestFiles;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Program;
import convoy.common.program.asm.Assembler;
import convoy.common.sim.CallTree;
import convoy.common.sim.Profile;
import convoy.common.sim.SimulationException;
import convoy.common.sim.Simulator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Profiles of assembly programs whose moves get made-up lines. */
final class Runs {
    static final Machine DSP = TestFiles.example("dsp");

    /**
     * An endless loop of 13 cycles. Four are in {@code divide}, which counts as emulation.
     * Address 0 has a move of each of two lines.
     */
    private static final String LOOP = """
            :procedure main; main: 1 -> alu0.in2, 2 -> alu0.add.1;
            divide -> gcu.call.1; ...; ...; ...;
            main -> gcu.jump.1; ...; ...; ...;
            :procedure divide; divide: gcu.ra -> gcu.jump.1; ...; ...; ...;""";

    record Run(CallProfile profile, Profile usage) {}

    private Runs() {}

    /** Runs to the limit. {@code lines} gives the line of an address and a bus. */
    static Run of(String assembly, long cycles, BiFunction<Integer, Integer, Move.SourceLine> lines) {
        Program plain = Assembler.assemble("p", assembly, DSP, OperationSet.BASE);
        List<Instruction> code = IntStream.range(0, plain.instructions().size())
                .mapToObj(address -> new Instruction(
                        plain.instructions().get(address).moves().stream()
                                .map(move -> move.withLine(lines.apply(address, move.bus())))
                                .toList(),
                        plain.instructions().get(address).immediates()))
                .toList();
        Program program = new Program(code, plain.procedures(), List.of(), List.of(), List.of(), null);
        CallTree tree = new CallTree();
        try {
            new Simulator(DSP, OperationSet.BASE, program)
                    .profile(true)
                    .recordCalls(tree)
                    .maxCycles(cycles)
                    .run();
        } catch (SimulationException limit) {
            return new Run(new CallProfile(program, tree, "divide"::equals), limit.profile());
        }
        throw new AssertionError("the program ended");
    }

    /** A hundred passes of {@link #LOOP}. Line 1 is in a function that was inlined at line 3, and line 4 divides. */
    static Run ofLoop(String file, String inlined) {
        return of(LOOP, 1300, (address, bus) -> switch (address) {
            case 0 -> bus == 0 ? new Move.SourceLine(file, 1, inlined, 0, line(file, 3)) : line(file, 2);
            case 1 -> line(file, 4);
            case 5 -> line(file, 2);
            default -> null;
        });
    }

    private static Move.SourceLine line(String file, int number) {
        return new Move.SourceLine(file, number, "main", 0, null);
    }
}

package convoy.common.sim;

import convoy.common.program.Program;
import java.util.Comparator;
import java.util.Optional;

/** The labels through which Convoy's C runtime tells the simulator about the running program. */
final class RuntimeGlobals {
    static final String EXIT_STATUS = "__exit_status";
    static final String HEAP_END = "__heap_end";
    static final String DATA_END = "_end";

    private RuntimeGlobals() {}

    /** A global label hides local ones of the same name. */
    static Optional<Program.DataLabel> label(Program program, String name) {
        return program.dataLabels().stream()
                .filter(label -> label.name().equals(name))
                .max(Comparator.comparing(Program.DataLabel::global));
    }

    /** Reads a variable of the given bits whenever it is applied; gives 0 if the program has none. */
    static Computation variable(Environment environment, Program program, String name, int bits) {
        Program.DataLabel label = label(program, name).orElse(null);
        if (label == null) {
            return (a, b, c) -> 0;
        }
        Memory memory = environment.memory(label.space());
        int units = Math.max(1, bits / memory.unitBits());
        boolean littleEndian = environment.index().machine().littleEndian();
        return (a, b, c) -> memory.read(label.address(), units, littleEndian);
    }
}

package convoy.benchmarks.compiler;

import convoy.common.machine.Machine;
import convoy.common.testing.RandomMachines;
import java.util.List;
import java.util.regex.Pattern;

/** A well-formed machine for which C cannot be compiled, for one known reason. */
public record BrokenMachine(Machine machine, Defect defect) {
    /** Each is an edit of the ADF text of a valid machine. */
    public enum Defect {
        NO_CONTROL_UNIT("machine: it has no control unit", "<global-control-unit.*</global-control-unit>", ""),
        NO_INSTRUCTION_SPACE(
                "control unit gcu: it has no instruction address space",
                "<address-space>instructions</address-space>",
                "<address-space/>"),
        NO_DATA_SPACE(
                "machine: it has no data address space", "<address-space>data</address-space>", "<address-space/>"),
        NO_PC_PORT(
                "control unit gcu: it has no PC port",
                "(<global-control-unit.*)<triggers/>\\s*(?:<sets-opcode/>)?",
                "$1"),
        NO_RETURN_ADDRESS(
                "control unit gcu: it has no return-address port",
                "<return-address>ra</return-address>",
                "<return-address/>"),
        NO_JUMP(
                "operation jump: no unit can run it",
                "<ctrl-operation>\\s*<name>(jump|jumpr|b\\w+)</name>.*?</ctrl-operation>",
                ""),
        NO_STORE("storing a word", "<operation>\\s*<name>a?st(\\d+|[whq])</name>.*?</operation>", ""),
        NO_ADDITION("addition cannot be emulated", "<operation>\\s*<name>add(64)?</name>.*?</operation>", ""),
        UNBOUND_OPERAND(
                "is not bound to a port", "(<name>(?:st32|stw)</name>[^\\n]*)<bind name=\"2\">\\w+</bind>", "$1"),
        UNREACHABLE_PORT(".in1t: nothing reaches it", "(<socket name=\"lsu\\d_in1t\">).*?(</socket>)", "$1$2"),
        RESERVED_REGISTERS(
                "rf0: it is reserved", "(<register-file name=\"(?:rf\\d|satellite)\">\\s*<type>)\\w+", "$1reserved"),
        NO_IMMEDIATES("constants cannot be built", "(</extension><width>)\\d+|<immediate-unit.*</immediate-unit>", "");

        /** Words of the true explanation. */
        public final String keyword;

        private final String pattern;
        private final String replacement;

        Defect(String keyword, String pattern, String replacement) {
            this.keyword = keyword;
            this.pattern = pattern;
            this.replacement = replacement;
        }
    }

    /** Whether one of the check's reasons is the defect, with a remedy after it. */
    public boolean isExplainedBy(List<String> problems) {
        return problems.stream().anyMatch(problem -> problem.matches(".*" + Pattern.quote(defect.keyword) + ".*; .+"));
    }

    /** Consecutive seeds go through all defects. */
    public static BrokenMachine of(long seed) {
        Defect defect = Defect.values()[Math.floorMod(seed, Defect.values().length)];
        Machine machine = MachineVariants.edit(
                RandomMachines.valid(seed),
                defect.pattern,
                match -> defect == Defect.NO_IMMEDIATES && match.group(1) != null
                        ? match.group(1) + "0"
                        : defect.replacement);
        return new BrokenMachine(machine, defect);
    }
}

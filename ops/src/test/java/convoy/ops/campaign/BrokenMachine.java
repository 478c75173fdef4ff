package convoy.ops.campaign;

import convoy.common.machine.Machine;

/** A well-formed machine for which C cannot be compiled, for one known reason. */
public record BrokenMachine(Machine machine, Defect defect) {
    /** Each is an edit of the ADF text of a valid machine. */
    public enum Defect {
        NO_CONTROL_UNIT("control unit", "<global-control-unit.*</global-control-unit>", ""),
        NO_INSTRUCTION_SPACE("address space", "<address-space>instructions</address-space>", "<address-space/>"),
        NO_DATA_SPACE("address space", "<address-space>data</address-space>", "<address-space/>"),
        NO_RETURN_ADDRESS("return", "<return-address>ra</return-address>", "<return-address/>"),
        NO_JUMP("jump", "<ctrl-operation>\\s*<name>(jump|jumpr|b\\w+)</name>.*?</ctrl-operation>", ""),
        NO_STORE("st", "<operation>\\s*<name>a?st(\\d+|[whq])</name>.*?</operation>", ""),
        NO_CONDITIONS(
                "guard", "<guard><(simple|inverted).*?</guard>|<ctrl-operation>\\s*<name>b.*?</ctrl-operation>", ""),
        UNBOUND_OPERAND("operand", "(<name>(?:st32|stw)</name>[^\\n]*)<bind name=\"2\">\\w+</bind>", "$1"),
        UNREACHABLE_PORT("lsu", "(<socket name=\"lsu\\d_in1t\">).*?(</socket>)", "$1$2"),
        TOO_FEW_REGISTERS("register", "(<register-file name=\"(?:rf\\d|satellite)\">\\s*<type>)\\w+", "$1reserved"),
        NO_IMMEDIATES("constant", "(</extension><width>)\\d+|<immediate-unit.*</immediate-unit>", "");

        /** A word that a true explanation is expected to hold. */
        public final String keyword;

        private final String pattern;
        private final String replacement;

        Defect(String keyword, String pattern, String replacement) {
            this.keyword = keyword;
            this.pattern = pattern;
            this.replacement = replacement;
        }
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

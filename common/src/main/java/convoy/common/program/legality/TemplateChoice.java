package convoy.common.program.legality;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Template;
import convoy.common.program.Bits;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import org.jspecify.annotations.Nullable;

/** A program file does not name an instruction's template. This is the choice that OpenASIP's loader makes. */
public final class TemplateChoice {
    private TemplateChoice() {}

    /** The first template that writes exactly these immediate units, is wide enough and has its slots free. */
    public static @Nullable Template of(MachineIndex index, Instruction instruction) {
        for (Template template : index.machine().templates()) {
            if (fits(index, template, instruction)) {
                return template;
            }
        }
        return null;
    }

    private static boolean fits(MachineIndex index, Template template, Instruction instruction) {
        for (Template.Slot slot : template.slots()) {
            int writers = 0;
            for (Instruction.LongImmediate immediate : instruction.immediates()) {
                writers += immediate.destination().unit().equals(slot.immediateUnit()) ? 1 : 0;
            }
            if (writers != 1) {
                return false;
            }
            for (Move move : instruction.moves()) {
                if (index.machine().buses().get(move.bus()).name().equals(slot.name())) {
                    return false;
                }
            }
        }
        for (Instruction.LongImmediate immediate : instruction.immediates()) {
            ImmediateUnit unit =
                    requireNonNull(index.immediateUnit(immediate.destination().unit()));
            int needed = Bits.needed(immediate.value(), unit.signExtends(), unit.width());
            if (needed > Math.min(unit.width(), width(template, unit))) {
                return false;
            }
        }
        return true;
    }

    static int width(Template template, ImmediateUnit unit) {
        int width = 0;
        for (Template.Slot slot : template.slots()) {
            width += slot.immediateUnit().equals(unit.name()) ? slot.width() : 0;
        }
        return width;
    }
}

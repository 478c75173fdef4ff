package convoy.hardware.encoding;

import convoy.common.machine.Bus;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Template;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where everything lies in a machine's instructions. A slot holds a move if the template does not use it, its guard
 * is not the always-false one, and both a source and a destination match.
 *
 * @param templates in the machine's order
 * @param slots one for each bus, in the machine's order
 */
public record InstructionFormat(Machine machine, int width, List<TemplateFormat> templates, List<Slot> slots) {
    /** The format that Convoy's own processors decode. */
    public static InstructionFormat of(Machine machine) {
        return of(machine, DefaultEncoding.decodable(machine));
    }

    /** Refuses an encoding that lacks something of the machine. */
    public static InstructionFormat of(Machine machine, BinaryEncoding encoding) {
        return new FormatBuilder(machine, encoding).format();
    }

    /** Holds if the field has the value. An empty field always does. */
    public record Match(Field field, long value) {
        public boolean holds(BitSet word) {
            return field.read(word) == value;
        }

        void write(BitSet word) {
            field.write(word, value);
        }
    }

    public record TemplateFormat(Template template, Match tag, List<LongImmediate> immediates) {}

    /**
     * What a template writes to one immediate unit.
     *
     * @param index of the register written
     * @param pieces of the value, the most significant first. Together they may be narrower or wider than the unit
     */
    public record LongImmediate(ImmediateUnit unit, Field index, List<Field> pieces) {}

    /**
     * The bits of one bus.
     *
     * @param guards the guard field's values. A bus without guards has the always-true one
     * @param idle what the slot holds without a move; its other bits are 0
     */
    public record Slot(
            Bus bus,
            Field bits,
            Field guard,
            Map<Bus.Condition, Long> guards,
            List<Choice> sources,
            List<Choice> destinations,
            List<Match> idle) {}

    public enum Kind {
        SHORT_IMMEDIATE,
        REGISTER,
        IMMEDIATE_REGISTER,
        UNIT_PORT
    }

    /**
     * One source or destination. The names are empty for a short immediate.
     *
     * @param unit the function unit, control unit, register file or immediate unit
     * @param operation what a write to the port starts, if anything
     * @param code holds as a whole exactly if the slot names this choice; none of its fields is empty
     * @param operand the register's index or the immediate, in just the bits that it needs
     */
    public record Choice(
            Kind kind,
            String socket,
            String unit,
            String port,
            @Nullable String operation,
            List<Match> code,
            Field operand) {}
}

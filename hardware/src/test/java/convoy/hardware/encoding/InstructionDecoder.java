package convoy.hardware.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Bus;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import convoy.hardware.encoding.InstructionFormat.Choice;
import convoy.hardware.encoding.InstructionFormat.Slot;
import convoy.hardware.encoding.InstructionFormat.TemplateFormat;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads words as a processor would, and fails if one can be read in two ways. */
final class InstructionDecoder {
    private InstructionDecoder() {}

    static Instruction decode(InstructionFormat format, BitSet word) {
        assertThat(word.length()).isLessThanOrEqualTo(format.width());
        List<TemplateFormat> templates = format.templates().stream()
                .filter(each -> each.tag().holds(word))
                .toList();
        assertThat(templates).hasSize(1);
        TemplateFormat template = templates.get(0);
        List<Move> moves = new ArrayList<>();
        for (int bus = 0; bus < format.slots().size(); bus++) {
            Slot slot = format.slots().get(bus);
            if (template.template().slots().stream()
                    .anyMatch(used -> used.name().equals(slot.bus().name()))) {
                continue;
            }
            Bus.Condition condition = slot.guards().entrySet().stream()
                    .filter(code -> code.getValue() == slot.guard().read(word))
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElseThrow();
            Optional<Terminal> source = terminal(slot.sources(), slot.bus(), word);
            Optional<Terminal> destination = terminal(slot.destinations(), slot.bus(), word);
            if (condition.possible() && destination.isPresent()) {
                moves.add(new Move(bus, condition.guard(), source.orElseThrow(), destination.get()));
            }
        }
        return new Instruction(
                moves,
                template.immediates().stream()
                        .map(each -> immediate(each, word))
                        .toList());
    }

    private static Instruction.LongImmediate immediate(InstructionFormat.LongImmediate place, BitSet word) {
        long value = 0;
        int width = 0;
        for (Field piece : place.pieces()) {
            value = value << piece.width() | piece.read(word);
            width += piece.width();
        }
        return new Instruction.LongImmediate(
                new Terminal.ImmediateRegister(
                        place.unit().name(), (int) place.index().read(word)),
                new Constant.Literal(Bits.extend(
                        value,
                        Math.min(width, place.unit().width()),
                        place.unit().signExtends())));
    }

    private static Optional<Terminal> terminal(List<Choice> choices, Bus bus, BitSet word) {
        List<Choice> named = choices.stream()
                .filter(choice -> choice.code().stream().allMatch(match -> match.holds(word)))
                .toList();
        assertThat(named).hasSizeLessThan(2);
        return named.stream().findFirst().map(choice -> {
            long operand = choice.operand().read(word);
            return switch (choice.kind()) {
                case REGISTER -> new Terminal.Register(choice.unit(), (int) operand);
                case IMMEDIATE_REGISTER -> new Terminal.ImmediateRegister(choice.unit(), (int) operand);
                case UNIT_PORT -> new Terminal.UnitPort(choice.unit(), choice.port(), choice.operation());
                case SHORT_IMMEDIATE ->
                    new Terminal.ShortImmediate(new Constant.Literal(
                            Bits.extend(operand, bus.immediateWidth(), bus.signExtendsImmediates())));
            };
        });
    }
}

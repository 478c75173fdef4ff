package convoy.hardware.encoding;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Bus;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Template;
import convoy.common.program.Bits;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import convoy.common.program.legality.TemplateChoice;
import convoy.common.program.legality.Wiring;
import convoy.hardware.encoding.InstructionFormat.Choice;
import convoy.hardware.encoding.InstructionFormat.Kind;
import convoy.hardware.encoding.InstructionFormat.LongImmediate;
import convoy.hardware.encoding.InstructionFormat.Slot;
import convoy.hardware.encoding.InstructionFormat.TemplateFormat;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns instructions that a simulator would load into words, whose bit 0 is the rightmost. */
public final class InstructionEncoder {
    private record Key(
            int bus,
            boolean writes,
            Kind kind,
            String unit,
            String port,
            @Nullable String operation) {}

    private final InstructionFormat format;
    private final MachineIndex index;
    private final Wiring wiring;
    private final String codeSpace;
    private final long firstAddress;
    private final Map<Key, Choice> choices = new HashMap<>();

    /** Addresses of code are moved to where the instruction memory starts. */
    public InstructionEncoder(InstructionFormat format) {
        this(format, format.machine().codeSpace().map(AddressSpace::minAddress).orElse(0L));
    }

    /** Adds {@code firstAddress} to each immediate that is marked as an address of code. */
    public InstructionEncoder(InstructionFormat format, long firstAddress) {
        this.format = format;
        this.firstAddress = firstAddress;
        index = new MachineIndex(format.machine());
        wiring = new Wiring(format.machine());
        codeSpace = format.machine().codeSpace().map(AddressSpace::name).orElse("");
        for (int bus = 0; bus < format.slots().size(); bus++) {
            remember(bus, false, format.slots().get(bus).sources());
            remember(bus, true, format.slots().get(bus).destinations());
        }
    }

    private void remember(int bus, boolean writes, List<Choice> all) {
        for (Choice choice : all) {
            choices.put(new Key(bus, writes, choice.kind(), choice.unit(), choice.port(), choice.operation()), choice);
        }
    }

    public List<BitSet> encode(List<Instruction> instructions) {
        List<BitSet> words = new ArrayList<>();
        for (Instruction instruction : instructions) {
            try {
                words.add(encode(instruction));
            } catch (ConvoyException e) {
                throw new ConvoyException("instruction " + words.size() + ": " + e.getMessage(), e);
            }
        }
        return words;
    }

    public BitSet encode(Instruction instruction) {
        Template template = TemplateChoice.of(index, instruction);
        if (template == null) {
            throw new ConvoyException("no instruction template fits");
        }
        TemplateFormat layout =
                format.templates().get(format.machine().templates().indexOf(template));
        BitSet word = new BitSet(format.width());
        layout.tag().write(word);

        BitSet busy = new BitSet();
        List<Move> moves = instruction.moves();
        List<@Nullable Port> reads = registerPorts(moves, false);
        List<@Nullable Port> writes = registerPorts(moves, true);
        for (int i = 0; i < moves.size(); i++) {
            Move move = moves.get(i);
            Slot slot = format.slots().get(move.bus());
            if (busy.get(move.bus())) {
                throw new ConvoyException("bus " + slot.bus().name() + " carries two moves");
            }
            busy.set(move.bus());
            slot.guard().write(word, guardCode(slot, move));
            writeEnd(word, move, false, reads.get(i));
            writeEnd(word, move, true, writes.get(i));
        }
        for (int bus = 0; bus < format.slots().size(); bus++) {
            Slot slot = format.slots().get(bus);
            if (!busy.get(bus)
                    && template.slots().stream()
                            .noneMatch(used -> used.name().equals(slot.bus().name()))) {
                slot.idle().forEach(match -> match.write(word));
            }
        }
        for (LongImmediate place : layout.immediates()) {
            for (Instruction.LongImmediate immediate : instruction.immediates()) {
                if (immediate.destination().unit().equals(place.unit().name())) {
                    writeLong(word, place, immediate);
                }
            }
        }
        return word;
    }

    private List<@Nullable Port> registerPorts(List<Move> moves, boolean writes) {
        return wiring.assignPorts(moves, writes)
                .orElseThrow(() -> new ConvoyException("the moves need more register ports than their buses reach"));
    }

    private static long guardCode(Slot slot, Move move) {
        Long code = slot.guards().get(Bus.Condition.of(move.guard()));
        // A bus's only guard has no bits, so OpenASIP does not ask whether the move has it.
        if (code == null && slot.guard().width() > 0) {
            throw new ConvoyException(Notation.of(move) + ": bus " + slot.bus().name() + " has no "
                    + (move.guard() == null ? "always-true" : "such") + " guard");
        }
        return code == null ? 0 : code;
    }

    private void writeEnd(BitSet word, Move move, boolean writes, @Nullable Port registerPort) {
        Terminal terminal = writes ? move.destination() : move.source();
        String port = registerPort == null ? "" : registerPort.name();
        Key key;
        long operand = 0;
        if (terminal instanceof Terminal.Register register) {
            key = new Key(move.bus(), writes, Kind.REGISTER, register.file(), port, null);
            RegisterFile file = index.file(register.file());
            operand = within(register.index(), file == null ? 0 : file.size(), register);
        } else if (terminal instanceof Terminal.ImmediateRegister register) {
            key = new Key(move.bus(), writes, Kind.IMMEDIATE_REGISTER, register.unit(), port, null);
            ImmediateUnit unit = index.immediateUnit(register.unit());
            operand = within(register.index(), unit == null ? 0 : unit.size(), register);
        } else if (terminal instanceof Terminal.UnitPort named) {
            key = new Key(move.bus(), writes, Kind.UNIT_PORT, named.unit(), named.port(), null);
            if (!choices.containsKey(key)) {
                key = new Key(move.bus(), writes, Kind.UNIT_PORT, named.unit(), named.port(), named.operation());
            }
        } else {
            Bus bus = format.slots().get(move.bus()).bus();
            key = new Key(move.bus(), writes, Kind.SHORT_IMMEDIATE, "", "", null);
            operand = valueOf(
                    ((Terminal.ShortImmediate) terminal).value(),
                    bus.immediateWidth(),
                    bus.signExtendsImmediates(),
                    bus.width());
        }
        Choice choice = choices.get(key);
        if (choice == null) {
            throw new ConvoyException(Notation.of(move) + ": its bus has no code for " + Notation.of(terminal));
        }
        choice.code().forEach(match -> match.write(word));
        choice.operand().write(word, operand);
    }

    private void writeLong(BitSet word, LongImmediate place, Instruction.LongImmediate immediate) {
        place.index()
                .write(
                        word,
                        within(immediate.destination().index(), place.unit().size(), immediate.destination()));
        int shift = place.pieces().stream().mapToInt(Field::width).sum();
        int unitWidth = place.unit().width();
        long value = valueOf(immediate.value(), shift, place.unit().signExtends(), unitWidth);
        if (unitWidth <= Integer.SIZE) {
            // Bits past the unit's width mean nothing. OpenASIP repeats the low 32 there.
            value = (value & Bits.mask(Integer.SIZE)) | value << Integer.SIZE;
        }
        for (Field piece : place.pieces()) {
            shift -= piece.width();
            piece.write(word, shift < Long.SIZE ? value >>> shift : 0);
        }
    }

    private static int within(int number, int size, Terminal register) {
        if (number >= size) {
            throw new ConvoyException("there is no register " + Notation.of(register));
        }
        return number;
    }

    private long valueOf(Constant constant, int fieldWidth, boolean signed, int wordWidth) {
        if (!(constant instanceof Constant.Address address) || !address.space().equals(codeSpace)) {
            return Bits.valueOf(constant);
        }
        long value = address.value() + firstAddress;
        if (Bits.needed(new Constant.Literal(value), signed, wordWidth) > Math.min(fieldWidth, wordWidth)) {
            throw new ConvoyException(
                    "the address " + value + " does not fit its immediate of " + fieldWidth + " bits");
        }
        return value;
    }
}

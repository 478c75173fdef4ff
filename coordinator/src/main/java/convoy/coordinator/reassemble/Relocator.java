package convoy.coordinator.reassemble;

import convoy.common.job.CodeModel;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Machine;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.ObjectFile;
import convoy.common.program.Program;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills in addresses, and notes the objects that were compiled for narrower ones than they got. */
public final class Relocator {
    /** The only width in which a TPEF file can relocate an instruction's address in data. */
    private static final int CODE_POINTER_BYTES = 4;

    private final SymbolTable symbols;
    private final Machine machine;
    private final AddressSpace codeSpace;
    private final int codeLength;
    private final Map<String, CodeModel> outgrown = new LinkedHashMap<>();
    private boolean splitCodeAddress;

    Relocator(SymbolTable symbols, Machine machine, AddressSpace codeSpace, int codeLength) {
        this.symbols = symbols;
        this.machine = machine;
        this.codeSpace = codeSpace;
        this.codeLength = codeLength;
    }

    /** The length of an unsigned number. */
    public static int bitsOf(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }

    /** By object name, the least class that the object needs. Its relocated code is not usable. */
    Map<String, CodeModel> outgrown() {
        return outgrown;
    }

    /** Whether some instruction's address is built from pieces, which a TPEF file cannot mark for relocation. */
    boolean splitCodeAddress() {
        return splitCodeAddress;
    }

    void append(Definition procedure, List<Instruction> code) {
        while (code.size() < procedure.address()) {
            code.add(Instruction.EMPTY);
        }
        for (Instruction instruction : procedure.instructions()) {
            int position = code.size();
            code.add(instruction.withReferences(reference -> resolve(procedure, position, reference)));
        }
    }

    private Constant resolve(Definition procedure, int position, Constant.Reference reference) {
        SymbolTable.Target target = symbols.get(procedure.owner(), reference.symbol());
        boolean isCode = target.definition().isProcedure();
        long address = low(target.address() + reference.addend(), machine.wordBits());
        // The hardware tools move the code up to the start of its space, within the same fields.
        int bits = bitsOf(low(address + (isCode ? codeSpace.minAddress() : 0), machine.wordBits()));
        if (reference.relative()) {
            long distance = target.address() + reference.addend() - (position + reference.anchor());
            if (bitsOf(distance < 0 ? ~distance : distance) >= reference.fieldBits()) {
                outgrow(procedure, true, Math.max(bits, reference.addressBits() + 1));
            }
            return new Constant.Literal(distance);
        }
        if (bits > reference.addressBits()) {
            outgrow(procedure, isCode, bits);
        }
        if (reference.shift() != 0 || reference.fieldBits() < reference.addressBits()) {
            splitCodeAddress |= isCode;
            return new Constant.Literal(low(address >>> reference.shift(), reference.fieldBits()));
        }
        String space = spaceOf(target.definition(), address);
        return space == null ? new Constant.Literal(address) : new Constant.Address(address, space);
    }

    private void outgrow(Definition procedure, boolean isCode, int bits) {
        // Wider addresses lengthen the code, so leave some room for the next round.
        int forAllCode = bitsOf(Math.min(
                codeSpace.minAddress() + codeLength + codeLength / 8, DataLayout.lastAddress(codeSpace, machine)));
        outgrown.merge(
                procedure.owner().name(),
                isCode ? new CodeModel(Math.max(bits, forAllCode), 0) : new CodeModel(0, bits),
                (a, b) -> new CodeModel(Math.max(a.codeBits(), b.codeBits()), Math.max(a.dataBits(), b.dataBits())));
    }

    /** The space to relocate in, or null if the address is outside its object and so may be in no section. */
    private @Nullable String spaceOf(Definition target, long address) {
        if (address < target.address() || address >= target.address() + target.size()) {
            return null;
        }
        return target.isProcedure() ? codeSpace.name() : target.datum().space();
    }

    void write(Definition definition, byte[] section, int offset, List<Program.DataRelocation> relocations) {
        ObjectFile.Datum datum = definition.datum();
        byte[] image = datum.image();
        if (image != null) {
            System.arraycopy(image, 0, section, offset, image.length);
        }
        for (ObjectFile.Pointer pointer : datum.pointers()) {
            SymbolTable.Target target = symbols.get(definition.owner(), pointer.symbol());
            long value = target.address() + pointer.addend();
            int at = offset + (int) pointer.offset();
            if (pointer.minus() != null) {
                value -= symbols.get(definition.owner(), pointer.minus()).address();
            } else if (pointer.size() * Byte.SIZE == machine.wordBits()) {
                String space = spaceOf(target.definition(), value);
                // A 64-bit machine is little-endian, so the low half of its pointer comes first.
                if (space != null && bitsOf(value) <= Integer.SIZE) {
                    relocations.add(new Program.DataRelocation(at, CODE_POINTER_BYTES, space));
                }
            }
            for (int i = 0; i < pointer.size(); i++) {
                int significance = machine.littleEndian() ? i : pointer.size() - 1 - i;
                section[at + i] = (byte) (value >> Math.min(significance * Byte.SIZE, Long.SIZE - 1));
            }
        }
    }

    private static long low(long value, int bits) {
        return bits >= Long.SIZE ? value : value & ((1L << bits) - 1);
    }
}

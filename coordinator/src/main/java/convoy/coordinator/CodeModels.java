package convoy.coordinator;

import convoy.common.job.CodeModel;
import convoy.common.job.Job;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.Symbol;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Bus;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Template;
import convoy.coordinator.reassemble.DataLayout;
import convoy.coordinator.reassemble.Relocator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/**
 * Chooses how many bits addresses may have. A class is always rounded up to the next width that one of the machine's
 * immediates holds: a narrower one would give the same code under another cache key.
 */
final class CodeModels {
    /** Room for tables that optimization makes and for the variables of routines that lowering calls. */
    private static final int SPARE_DATA_BYTES = 16;

    private final Machine machine;
    private final TreeSet<Integer> widths = new TreeSet<>();

    CodeModels(Machine machine) {
        this.machine = machine;
        for (Bus bus : machine.buses()) {
            addWidth(bus.immediateWidth(), bus.width(), bus.signExtendsImmediates());
        }
        for (ImmediateUnit unit : machine.immediateUnits()) {
            for (Template template : machine.templates()) {
                int bits = template.slots().stream()
                        .filter(slot -> slot.immediateUnit().equals(unit.name()))
                        .mapToInt(Template.Slot::width)
                        .sum();
                addWidth(bits, unit.width(), unit.signExtends());
            }
        }
    }

    private void addWidth(int bits, int carrierBits, boolean signExtends) {
        int held = Math.min(bits, carrierBits);
        // The top bit of a field is its sign, even where that fills the word; a whole-word class comes after it.
        widths.add(Math.min(machine.wordBits(), signExtends ? held - 1 : held));
    }

    /** Guesses from the IR. Too small a guess costs a second run of the code generator, too large a one costs cycles. */
    CodeModel guess(List<Symbol> symbols, Job job) {
        long instructions = 0;
        Map<Integer, Long> bytes = new HashMap<>();
        for (Symbol symbol : symbols) {
            if (symbol.isDefined() && symbol.kind() == Symbol.Kind.FUNCTION) {
                instructions += symbol.size();
                bytes.merge(0, symbol.switchTargets() * machine.wordBits() / Byte.SIZE, Long::sum);
            } else if (symbol.isDefined()) {
                int space = machine.dataSpaces().size() == 1 ? 0 : symbol.addressSpace();
                bytes.merge(space, symbol.size(), Long::sum);
            }
        }
        long lastDatum = 0;
        for (Map.Entry<Integer, Long> used : bytes.entrySet()) {
            long start = machine.dataSpace(used.getKey())
                    .map(space -> DataLayout.start(space, machine, job.linkOptions()))
                    .orElse(0L);
            lastDatum = Math.max(lastDatum, start + used.getValue() + SPARE_DATA_BYTES);
        }
        // An IR instruction takes about three moves, and latencies leave some instructions empty on any machine.
        double perInstruction = 0.6 + 3.0 / Math.max(1, machine.buses().size());
        double growth = job.codeOptions().level() == OptimizationLevel.OS ? 1 : 1.5;
        long lastInstruction = (long) (instructions * perInstruction * growth);
        AddressSpace code = machine.codeSpace().orElse(null);
        if (code != null) {
            lastInstruction = Math.min(lastInstruction + code.minAddress(), DataLayout.lastAddress(code, machine));
        }
        return new CodeModel(roundUp(Relocator.bitsOf(lastInstruction)), roundUp(Relocator.bitsOf(lastDatum)));
    }

    /** The smallest class that has at least the bits of both. */
    CodeModel widen(CodeModel current, CodeModel needed) {
        return new CodeModel(
                roundUp(Math.max(current.codeBits(), needed.codeBits())),
                roundUp(Math.max(current.dataBits(), needed.dataBits())));
    }

    private int roundUp(int bits) {
        int wanted = Math.min(Math.max(bits, 1), machine.wordBits());
        return Objects.requireNonNullElse(widths.ceiling(wanted), wanted);
    }
}

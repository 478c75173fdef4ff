package convoy.backend.schedule;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Sequence;
import convoy.backend.flow.Value;
import convoy.backend.mir.MachineOp;
import convoy.backend.plugin.Bank;
import convoy.backend.plugin.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Next-use information for the values of a sequence: where each is defined and last read, who reads it, and in which
 * register an exit wants it. The scheduler uses it to release values and to choose their registers and units.
 */
final class NextUseDistances {
    /** Only the nearest readers count, since the value may well have moved before the others come. */
    private static final int READERS_AHEAD = 3;

    /** A longer route counts as this long, so that one distant reader does not outweigh the others. */
    private static final int MAX_HOPS = 6;

    /** A register is needed for a value from its definition to its exit. */
    private record Claim(Value value, int from, int to) {}

    private final Network network;
    private final List<MachineInstr> instrs;
    private final Occupancy occupancy;
    private final int[] guards;
    final int[] definedAt;
    final int[] lastUse;
    private final List<List<Integer>> readers;
    private final List<List<Claim>> claims;
    private final int[] wanted;

    NextUseDistances(Network network, Sequence sequence, Occupancy occupancy) {
        this.occupancy = occupancy;
        this.network = network;
        instrs = sequence.instrs();
        guards = sequence.dependences().plan.machine.target.guards().locations();
        definedAt = new int[sequence.valueCount()];
        lastUse = new int[sequence.valueCount()];
        wanted = new int[sequence.valueCount()];
        Arrays.fill(definedAt, -1);
        Arrays.fill(lastUse, -1);
        Arrays.fill(wanted, Value.NOWHERE);
        readers = new ArrayList<>(Collections.nCopies(sequence.valueCount(), List.of()));
        claims = new ArrayList<>(Collections.nCopies(network.locationCount(), List.of()));
        for (int i = 0; i < instrs.size(); i++) {
            int position = i;
            MachineInstr instr = instrs.get(i);
            instr.forEachUse(value -> {
                if (lastUse[value.id] != position && !value.isImmediate()) {
                    append(readers, value.id, position);
                }
                lastUse[value.id] = position;
            });
            for (Value output : instr.outputs) {
                definedAt[output.id] = i;
            }
            instr.demands.forEach(demand -> want(demand.value(), demand.place(), position));
            if (instr.kind == MachineInstr.Kind.ASSIGN) {
                want(instr.inputs[0], instr.register, i);
            }
        }
    }

    private static <T> void append(List<List<T>> lists, int index, T element) {
        if (lists.get(index).isEmpty()) {
            lists.set(index, new ArrayList<>(2));
        }
        lists.get(index).add(element);
    }

    private void want(Value value, int register, int position) {
        if (wanted[value.id] == Value.NOWHERE && network.bankAt(register).kind() == Bank.Kind.REGISTERS) {
            wanted[value.id] = register;
        }
        append(claims, register, new Claim(value, definedAt[value.id] < 0 ? position : definedAt[value.id], position));
    }

    /** The register that the value's first exit needs it in, or {@link Value#NOWHERE}. */
    int wanted(Value value) {
        return wanted[value.id];
    }

    /** 0 if nothing else wants the register, 1 if something does after the value has left it, 2 if before. */
    int rivalry(Value value, int register, int position) {
        int worst = 0;
        for (Claim claim : claims.get(register)) {
            if (claim.value != value && claim.to >= position) {
                worst = Math.max(worst, claim.from < lastUse[value.id] ? 2 : 1);
            }
        }
        return worst;
    }

    /** How many copies the value's next few readers would need if it were in a bank. */
    int copiesFrom(Value value, int bank, int position) {
        int copies = 0;
        int counted = 0;
        for (int reader : readers.get(value.id)) {
            if (reader >= position && counted++ < READERS_AHEAD) {
                copies += Math.min(hops(value, bank, instrs.get(reader)), MAX_HOPS) - 1;
            }
        }
        return copies;
    }

    /** How many of a reader's numbers could be short immediates, but not on the buses of this unit. */
    private int longImmediates(MachineInstr reader, MachineOp.Choice choice) {
        int count = 0;
        for (int i = 0; i < choice.order().length; i++) {
            long buses = reader.inputs[choice.order()[i]].shortBuses;
            Bank port = network.banks()[choice.implementation().inputs()[i]];
            count += buses != 0 && (buses & port.writeBuses()) == 0 ? 1 : 0;
        }
        return count;
    }

    /** The copies that a reader's other operands would need to reach this unit, as far as they exist yet. */
    private int detoursOfOthers(Value value, MachineInstr reader, MachineOp.Choice choice) {
        int copies = 0;
        for (int i = 0; network.files().length > 1 && i < choice.order().length; i++) {
            Value other = reader.inputs[choice.order()[i]];
            int least = Network.UNREACHABLE;
            for (LiveRange each = other == value || other.isImmediate() ? null : occupancy.newest(other);
                    each != null;
                    each = each.older) {
                least = Math.min(
                        least,
                        network.hops()[network.bankOf()[each.location]][
                                choice.implementation().inputs()[i]]);
            }
            copies += least == Network.UNREACHABLE ? 0 : Math.max(0, least - 1);
        }
        return copies;
    }

    private int hops(Value value, int bank, MachineInstr reader) {
        int least = Network.UNREACHABLE;
        for (MachineInstr.Demand demand : reader.demands) {
            least = demand.value() == value
                    ? Math.min(least, network.hops()[bank][network.bankOf()[demand.place()]])
                    : least;
        }
        if (reader.kind == MachineInstr.Kind.GUARD) {
            for (int location : guards) {
                least = Math.min(least, network.hops()[bank][network.bankOf()[location]]);
            }
        }
        if (reader.operation != null) {
            for (MachineOp.Choice choice : reader.operation.choices()) {
                for (int i = 0; i < choice.order().length; i++) {
                    if (reader.inputs[choice.order()[i]] == value) {
                        least = Math.min(
                                least,
                                network.hops()[bank][choice.implementation().inputs()[i]]
                                        + longImmediates(reader, choice)
                                        + detoursOfOthers(value, reader, choice));
                    }
                }
            }
        }
        return least == Network.UNREACHABLE ? 1 : least;
    }
}

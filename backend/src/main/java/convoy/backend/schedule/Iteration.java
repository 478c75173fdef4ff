package convoy.backend.schedule;

import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.MemoryOrder;
import convoy.backend.flow.Sequence;
import convoy.backend.flow.Value;
import convoy.backend.mir.Access;
import convoy.backend.mir.Effect;
import convoy.backend.plugin.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The work of one way round a loop, through one superblock or several, and the dependences within and between rounds. */
public final class Iteration {
    /** A superblock as far as the exit that is taken. */
    public record Leg(Sequence sequence, MachineInstr exit) {}

    /**
     * The longest of some paths through the dependences.
     *
     * @param last the machine instruction that it ends with
     * @param suspects the last two accesses on it that are ordered only because they might overlap, or nothing
     */
    public record Chain(int cycles, @Nullable MachineInstr last, List<MachineInstr> suspects) {
        private static final Chain NONE = new Chain(0, null, List.of());

        private Chain longer(Chain other) {
            return other.cycles > cycles ? other : this;
        }
    }

    /** Joins two positions in {@link #instrs}. A carried one comes from the iteration before. */
    private record Edge(int from, int to, int cycles, boolean carried, boolean suspected) {}

    final Target target;
    final List<MachineInstr> instrs = new ArrayList<>();
    private final List<Leg> legs;
    private final Map<Value, Integer> definitions = new HashMap<>();
    private final Set<MachineInstr> spillCode = new HashSet<>();
    private final Set<Value> changing = new HashSet<>();
    private final List<List<Edge>> incoming = new ArrayList<>();
    private final List<Edge> carried = new ArrayList<>();

    public Iteration(List<Leg> legs) {
        this.legs = legs;
        target = legs.get(0).sequence.dependences().plan.machine.target;
        for (int leg = 0; leg < legs.size(); leg++) {
            for (MachineInstr instr : needed(legs.get(leg))) {
                Arrays.stream(instr.outputs).forEach(output -> definitions.put(output, instrs.size()));
                instrs.add(instr);
                incoming.add(new ArrayList<>());
            }
        }
        for (int to = 0, leg = 0; to < instrs.size(); to++) {
            MachineInstr instr = instrs.get(to);
            for (Value operand : operands(instr)) {
                linkValue(operand, leg, to);
            }
            linkMemory(to);
            leg += instr == legs.get(leg).exit ? 1 : 0;
        }
    }

    /** A superblock whose first exit leads back to its start. */
    static Iteration of(LoopShape shape) {
        return new Iteration(List.of(new Leg(shape.sequence, shape.jump())));
    }

    private static List<Value> operands(MachineInstr instr) {
        return Stream.concat(Arrays.stream(instr.inputs), Stream.ofNullable(instr.guard))
                .toList();
    }

    /** Leaves out what only other exits need, and notes which of the rest is spill code. */
    private List<MachineInstr> needed(Leg leg) {
        List<MachineInstr> all = leg.sequence.instrs();
        Set<Value> wanted = new HashSet<>();
        Set<Value> slotAddresses = new HashSet<>();
        List<MachineInstr> needed = new ArrayList<>();
        leg.exit.demands.forEach(demand -> wanted.add(demand.value()));
        for (int i = all.indexOf(leg.exit); i >= 0; i--) {
            MachineInstr instr = all.get(i);
            if (instr.outputs.length == 0
                    || instr.observable
                    || Arrays.stream(instr.outputs).anyMatch(wanted::contains)) {
                needed.add(0, instr);
                wanted.addAll(operands(instr));
                if (isSpill(instr)) {
                    slotAddresses.add(instr.inputs[0]);
                }
                if (isSpill(instr) || Arrays.stream(instr.outputs).anyMatch(slotAddresses::contains)) {
                    spillCode.add(instr);
                }
            }
        }
        return needed;
    }

    private static boolean isSpill(MachineInstr instr) {
        return instr.kind == MachineInstr.Kind.OPERATION
                && instr.operation().touchesMemory()
                && instr.access == null
                && instr.effect == Effect.NONE;
    }

    /** Follows a value back through the exits' demands to where it is computed, at most once round the loop. */
    private void linkValue(Value operand, int leg, int to) {
        Value value = operand;
        int back = 0;
        while (value != null && !definitions.containsKey(value) && back++ < legs.size()) {
            int place = value.entryLocation;
            value = legs.get(Math.floorMod(leg - back, legs.size())).exit.demands.stream()
                    .filter(demand -> demand.place() == place)
                    .map(MachineInstr.Demand::value)
                    .findFirst()
                    .orElse(null);
        }
        Integer from = definitions.get(value);
        if (from != null) {
            changing.add(operand);
            add(new Edge(from, to, instrs.get(from).latency(), back > leg, false));
        }
    }

    private void linkMemory(int to) {
        MachineInstr second = instrs.get(to);
        for (int from = 0; second.effect.compareTo(Effect.READS) >= 0 && from < instrs.size(); from++) {
            MachineInstr first = instrs.get(from);
            int apart = from < to ? 0 : 1;
            int cycles = first.effect.compareTo(Effect.READS) < 0
                    ? MemoryOrder.FREE
                    : MemoryOrder.distance(target, first, second, apart);
            if (cycles != MemoryOrder.FREE) {
                add(new Edge(from, to, cycles, apart > 0, !areBoundToMeet(first, second, apart)));
            }
        }
    }

    /** Whether two accesses that must keep their order would have to whatever alias analysis knew. */
    private static boolean areBoundToMeet(MachineInstr first, MachineInstr second, int apart) {
        if (first.access == null
                || second.access == null
                || (first.effect == Effect.ORDERED && second.effect == Effect.ORDERED)) {
            return true;
        }
        Access.Position a = first.access.position();
        Access.Position b = second.access.position();
        return a != null
                && b != null
                && a.base().equals(b.base())
                && (apart == 0 || a.stride().isPresent());
    }

    private void add(Edge edge) {
        (edge.carried ? carried : incoming.get(edge.to)).add(edge);
    }

    /** Whether an operand is computed in the loop. */
    boolean changes(Value operand) {
        return changing.contains(operand);
    }

    /** The machine instructions without those that spill and reload. */
    List<MachineInstr> ownWork() {
        return instrs.stream().filter(Predicate.not(spillCode::contains)).toList();
    }

    /** The loads and stores of values for which there is no register. */
    public long spills() {
        return instrs.stream().filter(Iteration::isSpill).count();
    }

    public long jumps() {
        return instrs.stream()
                .filter(instr -> instr.kind == MachineInstr.Kind.EXIT && instr.operation != null)
                .count();
    }

    /** The longest chain from a machine instruction to itself in the next iteration. */
    public Chain recurrence(boolean withSuspects) {
        Map<Integer, @Nullable Chain[]> byStart = new HashMap<>();
        Chain longest = Chain.NONE;
        for (Edge edge : carried) {
            if (withSuspects || !edge.suspected) {
                Chain chain = byStart.computeIfAbsent(edge.to, start -> chains(at -> at.equals(start), withSuspects))[
                        edge.from];
                longest = chain == null ? longest : longest.longer(extend(chain, edge, edge.from));
            }
        }
        return longest;
    }

    /** The longest chain within the iteration. */
    public Chain criticalPath(boolean withSuspects) {
        Chain longest = Chain.NONE;
        for (Chain chain : chains(at -> true, withSuspects)) {
            longest = chain == null ? longest : longest.longer(chain);
        }
        return new Chain(longest.cycles + 1, longest.last, longest.suspects);
    }

    /** By position, the longest chain from one of the starts to the start of that machine instruction. */
    private @Nullable Chain[] chains(Predicate<Integer> isStart, boolean withSuspects) {
        @Nullable Chain[] chains = new Chain[instrs.size()];
        for (int to = 0; to < chains.length; to++) {
            Chain longest = isStart.test(to) ? Chain.NONE : null;
            for (Edge edge : incoming.get(to)) {
                Chain before = chains[edge.from];
                if (before != null
                        && (withSuspects || !edge.suspected)
                        && (longest == null || before.cycles + edge.cycles > longest.cycles)) {
                    longest = extend(before, edge, to);
                }
            }
            chains[to] = longest;
        }
        return chains;
    }

    private Chain extend(Chain chain, Edge edge, int last) {
        // A load that waits for a store says more than a store that waits for anything.
        boolean named = edge.suspected && (chain.suspects.isEmpty() || instrs.get(edge.to).outputs.length > 0);
        return new Chain(
                chain.cycles + edge.cycles,
                instrs.get(last),
                named ? List.of(instrs.get(edge.from), instrs.get(edge.to)) : chain.suspects);
    }
}

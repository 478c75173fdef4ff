package convoy.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.backend.plugin.Convention;
import convoy.backend.plugin.Guards;
import convoy.backend.plugin.Implementation;
import convoy.backend.plugin.PortTest;
import convoy.common.ConvoyException;
import convoy.common.program.Constant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The spiller, by Belady's rule. It walks an order and keeps the live values within the registers: when there are too
 * many, the one whose next use is furthest away goes to the stack, and a rematerializable one is simply dropped. Where
 * even that leaves no register, a result may be marked to go straight to the next machine instruction. No register is
 * chosen here.
 *
 * <p>Requires an order that respects the dependences, and the homes of the values that enter the superblock.
 *
 * <p>Guarantees that at no point of the sequence are more values live than the limit, apart from bypass-only ones; that
 * each load gives a new value, so that no value has two lifetimes; and that at each exit the stack slots hold what its
 * target expects.
 */
final class BeladySpiller extends Emitter {
    /** A value that needs no store costs half as much to spill, so its next use counts as twice as far. */
    private static final int CLEAN_VALUE_BIAS = 2;

    private final DependenceGraph dependences;
    private final List<MachineInstr> order;
    private final int limit;
    private final Uses uses;
    private final Guards guards;
    private final Convention convention;
    private final SpillSlots slots;

    /** By the id of a value of the dependence graph, the value that stands for it while it is at hand. */
    private final @Nullable Value[] current;

    /** The values of the dependence graph that take a register. */
    private final List<Value> resident = new ArrayList<>();

    /**
     * Inputs that give up their registers to the current machine instruction's outputs although they are needed again.
     */
    private final List<Value> overflow = new ArrayList<>();

    private final Set<Value> locked = new HashSet<>();
    private final Map<Value, Value> guardOf = new HashMap<>();
    private Value stackPointer;
    private Value frameBase;
    private int position;
    private int nextExit = -1;

    BeladySpiller(DependenceGraph dependences, List<MachineInstr> order, int limit) {
        super(
                dependences.plan.machine,
                new HashMap<>(dependences.immediates),
                dependences.valueCount,
                dependences.instrCount);
        this.dependences = dependences;
        this.order = order;
        this.limit = limit;
        guards = machine.target.guards();
        convention = machine.target.convention();
        uses = new Uses(order, dependences.valueCount, guards.inPort() ? 0 : guards.locations().length);
        slots = new SpillSlots(dependences.plan.frame(), this);
        current = new Value[dependences.valueCount];
        stackPointer = dependences.stackPointer;
        frameBase = dependences.frameBase;
    }

    Sequence run() {
        for (Value value : dependences.entering) {
            slots.enter(value);
            if (value.entryLocation != Value.NOWHERE) {
                admit(value, value);
            }
        }
        for (; position < order.size(); position++) {
            MachineInstr instr = order.get(position);
            line = instr.line;
            dropUnneeded();
            storeEarly();
            for (Value condition : uses.guardsSetBefore(position)) {
                guardOf.put(condition, setGuard(condition));
            }
            Value guard = instr.guard == null || guards.inPort()
                    ? null
                    : guardOf.containsKey(instr.guard) ? guardOf.get(instr.guard) : setGuard(instr.guard);
            if (instr.kind == MachineInstr.Kind.EXIT) {
                exit(instr, guard);
            } else {
                ordinary(instr, guard);
            }
        }
        Value zero = number(0);
        return new Sequence(dependences, instrs, valueCount, instrCount + 1, slots.spillSlotsUsed(), zero);
    }

    private void admit(Value original, Value standIn) {
        current[original.id] = standIn;
        if (!standIn.outside && !standIn.bypassOnly && !standIn.isImmediate()) {
            resident.add(original);
        }
    }

    private void drop(Value original) {
        current[original.id] = null;
        resident.remove(original);
    }

    private Value now(Value original) {
        return original.isImmediate() ? original : requireNonNull(current[original.id]);
    }

    /** The next position at which the value must be at hand: to be read, or to be stored where it is not yet. */
    private int nextNeed(Value value, int from) {
        int next = uses.next(value, from);
        for (Uses.Store store : uses.storesOf(value)) {
            next = store.position() >= from && !slots.holds(store.slot(), value)
                    ? Math.min(next, store.position())
                    : next;
        }
        return value == stackPointer || value == frameBase ? from : next;
    }

    /** Whether losing every copy of the value would matter. */
    private boolean isWanted(Value value) {
        List<Uses.Store> stores = uses.storesOf(value);
        return !value.isImmediate()
                && value.rematerialized == null
                && (uses.next(value, position) != Uses.NEVER
                        || (!stores.isEmpty() && stores.get(0).position() >= position));
    }

    private void dropUnneeded() {
        for (int i = resident.size() - 1; i >= 0; i--) {
            Value value = resident.get(i);
            uses.advance(value, position);
            if (nextNeed(value, position) == Uses.NEVER && !locked.contains(value)) {
                drop(value);
            }
        }
    }

    /** Stores what the next exit needs in a slot as soon as the value exists and the slot is free. */
    private void storeEarly() {
        while (nextExit < position || order.get(nextExit).kind != MachineInstr.Kind.EXIT) {
            nextExit++;
        }
        for (MachineInstr.Demand store :
                position < dependences.prologueInstrs ? List.<MachineInstr.Demand>of() : order.get(nextExit).stores) {
            Value value = store.value();
            if (!value.isImmediate()
                    && current[value.id] != null
                    && !slots.holds(store.place(), value)
                    && !slots.holdsAny(store.place(), this::isWanted)) {
                store(store.place(), value);
                dropUnneeded();
            }
        }
    }

    private void store(int slot, Value value) {
        int first = instrs.size();
        slots.store(slot, value, now(value), now(frameBase));
        markBypassOnly(first, instrs.size() - 1);
    }

    /** The machine instructions that compute an address have no register to wait in if all are taken. */
    private void markBypassOnly(int from, int to) {
        for (MachineInstr instr : instrs.subList(from, to)) {
            instr.outputs[0].bypassOnly = resident.size() >= limit && convention.bypassesEverywhere();
        }
    }

    private void makeRoom(int count) {
        while (resident.size() + count > limit) {
            Value victim = null;
            double furthest = -1;
            for (Value value : resident) {
                double distance = (nextNeed(value, position) - (double) position + 1)
                        * (value.rematerialized != null || slots.find(value) >= 0 ? CLEAN_VALUE_BIAS : 1);
                if (distance > furthest && !locked.contains(value) && value != stackPointer && value != frameBase) {
                    victim = value;
                    furthest = distance;
                }
            }
            if (victim == null) {
                throw new ConvoyException(order.get(position).operation + " needs more registers than the machine has");
            }
            spill(victim);
        }
    }

    private void spill(Value value) {
        if (isWanted(value) && slots.find(value) < 0) {
            int home = uses.storesOf(value).stream()
                    .filter(store -> store.position() >= position && !slots.holdsAny(store.slot(), this::isWanted))
                    .mapToInt(Uses.Store::slot)
                    .findFirst()
                    .orElseGet(() -> slots.freeSpillSlot(this::isWanted));
            store(home, value);
        }
        drop(value);
    }

    /** Brings values to hand and keeps them there until they are unlocked. */
    private void fetch(List<Value> values, boolean releasesFrame) {
        locked.addAll(values);
        List<Value> missing = values.stream()
                .filter(value -> !value.isImmediate() && current[value.id] == null)
                .distinct()
                .toList();
        for (Value value : missing) {
            boolean free = value.rematerialized != null && immediateFor(value.rematerialized);
            // The very last load from a frame can use the register that pointed to it.
            boolean last = releasesFrame
                    && frameBase != stackPointer
                    && value == missing.get(missing.size() - 1)
                    && value.rematerialized == null;
            makeRoom(free || last ? 0 : 1);
            admit(
                    value,
                    value.rematerialized != null ? constant(value.rematerialized) : slots.load(value, now(frameBase)));
        }
    }

    private boolean immediateFor(Constant constant) {
        long[] range = range(constant, dependences.plan.function().word);
        return machine.target.immediates().canEncode(range[0], range[1]);
    }

    private Value setGuard(Value condition) {
        fetch(List.of(condition), false);
        Value guard = add(MachineInstr.Kind.GUARD, 1, now(condition)).outputs[0];
        uses.consume(condition, position);
        locked.clear();
        dropUnneeded();
        return guard;
    }

    private void ordinary(MachineInstr instr, @Nullable Value guard) {
        fetch(Arrays.asList(instr.inputs), false);
        boolean bypassOnly = resident.size() + growth(instr, position) > limit
                && canPassOn(position, resident.size() + growth(instr, position) - 1);
        if (!bypassOnly && resident.size() + growth(instr, position) > limit) {
            makeRoomFor(instr);
        }
        MachineInstr copy = instr.copy();
        Arrays.setAll(copy.inputs, i -> now(instr.inputs[i]));
        copy.guard = guard;
        if (bypassOnly) {
            copy.outputs = new Value[] {newValue()};
            copy.outputs[0].bypassOnly = true;
            copy.outputs[0].producer = copy;
        }
        instrs.add(copy);
        for (Value value : overflow) {
            drop(value);
        }
        overflow.clear();
        for (int i = 0; i < instr.outputs.length; i++) {
            admit(instr.outputs[i], copy.outputs[i]);
        }
        stackPointer = instr.register == convention.stackPointer() ? instr.outputs[0] : stackPointer;
        frameBase = instr.becomesFrameBase ? instr.outputs[0] : frameBase;
        locked.clear();
    }

    private void makeRoomFor(MachineInstr instr) {
        int growth = growth(instr, position);
        for (Value input : instr.inputs) {
            long spillable = resident.stream()
                    .filter(value -> !locked.contains(value) && value != stackPointer && value != frameBase)
                    .count();
            if (resident.size() + growth - spillable > limit
                    && canOverwrite(instr, input)
                    && resident.contains(input)
                    && !overflow.contains(input)
                    && nextNeed(input, position + 1) != Uses.NEVER
                    && input != stackPointer
                    && input != frameBase) {
                Value standIn = now(input);
                spill(input);
                admit(input, standIn);
                overflow.add(input);
                growth--;
            }
        }
        makeRoom(growth);
    }

    /** How many more registers are taken after a machine instruction than before it. */
    private int growth(MachineInstr instr, int at) {
        int freed = 0;
        for (int i = 0; i < instr.inputs.length; i++) {
            Value input = instr.inputs[i];
            boolean dies = !input.isImmediate()
                    && nextNeed(input, at + 1) == Uses.NEVER
                    && Arrays.asList(instr.inputs).indexOf(input) == i;
            freed += dies && resident.contains(input) && canOverwrite(instr, input) ? 1 : 0;
        }
        boolean replacesStackPointer = instr.register == convention.stackPointer()
                && uses.next(stackPointer, at + 1) == Uses.NEVER
                && uses.storesOf(stackPointer).isEmpty()
                && (frameBase != stackPointer || instr.becomesFrameBase);
        return instr.outputs.length - freed - (replacesStackPointer ? 1 : 0);
    }

    /** A select writes its register before it reads the guarded input, unless the two can change places. */
    private boolean canOverwrite(MachineInstr instr, Value input) {
        return instr.kind != MachineInstr.Kind.SELECT || input == instr.inputs[0] || guards.canWrite(!instr.inverted);
    }

    /**
     * Whether a machine instruction's only result can go straight to the next machine instruction, with so many
     * registers taken meanwhile.
     */
    private boolean canPassOn(int at, int taken) {
        MachineInstr instr = order.get(at);
        MachineInstr next = order.get(at + 1);
        if (!convention.bypassesEverywhere()
                || taken > limit
                || instr.kind != MachineInstr.Kind.OPERATION
                || instr.outputs.length != 1
                || next.kind != MachineInstr.Kind.OPERATION
                || next.guard != null
                || !uses.guardsSetBefore(at + 1).isEmpty()) {
            return false;
        }
        Value result = instr.outputs[0];
        if (uses.next(result, at + 1) != at + 1
                || uses.next(result, at + 2) != Uses.NEVER
                || !uses.storesOf(result).isEmpty()) {
            return false;
        }
        for (Value input : next.inputs) {
            if (input != result && !input.isImmediate() && current[input.id] == null) {
                return false;
            }
        }
        // A store of something else, put in between, would overwrite the port.
        boolean storesPending = order.get(nextExit).stores.stream()
                .anyMatch(store -> !store.value().isImmediate()
                        && current[store.value().id] != null
                        && !slots.holds(store.place(), store.value()));
        int after = taken + growth(next, at + 1);
        return !storesPending && (after <= limit || canPassOn(at + 1, after - 1));
    }

    private void exit(MachineInstr instr, @Nullable Value guard) {
        for (MachineInstr.Demand store : instr.stores) {
            if (!slots.holds(store.place(), store.value())) {
                Value old = slots.content(store.place());
                fetch(
                        old != null && isWanted(old) && slots.copies(old) == 1
                                ? List.of(store.value(), old)
                                : List.of(store.value()),
                        false);
                store(store.place(), store.value());
                locked.clear();
                dropUnneeded();
            }
        }
        List<Value> needed = new ArrayList<>(Arrays.asList(instr.inputs));
        if (instr.guard != null && guard == null) {
            needed.add(instr.guard);
        }
        instr.demands.forEach(demand -> needed.add(demand.value()));
        fetch(
                needed,
                instr.exit().last()
                        && instr.exit().target() == null
                        && instr.exit().kind() == Exit.Kind.RETURN);
        MachineInstr copy = instr.copy();
        Arrays.setAll(copy.inputs, i -> now(instr.inputs[i]));
        copy.demands = new ArrayList<>();
        Set<Value> demanded = new HashSet<>();
        int extra = guards.inPort() && instr.guard != null ? 1 : 0;
        for (MachineInstr.Demand demand : instr.demands) {
            boolean takesRegister = demand.place() != convention.returnAddress();
            extra += takesRegister && (!resident.contains(demand.value()) || !demanded.add(demand.value())) ? 1 : 0;
        }
        if (!instr.exit().last()) {
            makeRoom(extra);
        }
        int first = instrs.size();
        for (MachineInstr.Demand demand : instr.demands) {
            boolean closesFrame = demand.place() == convention.stackPointer();
            copy.demands.add(new MachineInstr.Demand(
                    demand.place(),
                    offset(now(demand.value()), closesFrame ? instr.exit().frameSize() : 0)));
        }
        markBypassOnly(first, Math.max(first, instrs.size() - 1));
        copy.guard = guard != null || instr.guard == null ? guard : portTest(now(instr.guard));
        copy.stores = instr.stores;
        instrs.add(copy);
        locked.clear();
    }

    private Value portTest(Value condition) {
        List<Implementation> unit = PortTest.choices(
                machine.target.tables().implementations(),
                machine.target.network().bankOf()[guards.locations()[0]]);
        Value result = run(requireNonNull(machine.on(unit.get(0).operation(), unit)), condition, number(0)).outputs[0];
        result.bypassOnly = true;
        return result;
    }
}

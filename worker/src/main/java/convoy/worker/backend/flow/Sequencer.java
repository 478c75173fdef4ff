package convoy.worker.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.program.Constant;
import convoy.worker.backend.plugin.Convention;
import convoy.worker.backend.plugin.Guards;
import convoy.worker.backend.plugin.Implementation;
import convoy.worker.backend.plugin.PortTest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Walks an order and keeps the live values within the registers: when there are too many, the one that is needed last
 * goes to the stack. Each load gives a new value, so no value of the sequence is ever in two lifetimes.
 */
final class Sequencer extends Emitter {
    private final RegionFlow flow;
    private final List<Step> order;
    private final int limit;
    private final Uses uses;
    private final Guards guards;
    private final Convention convention;
    private final Slots slots;

    /** By the id of a value of the flow, the value that stands for it while it is at hand. */
    private final @Nullable Value[] current;

    /** The values of the flow that take a register. */
    private final List<Value> resident = new ArrayList<>();

    /** Inputs that give up their registers to the current step's outputs although they are needed again. */
    private final List<Value> overflow = new ArrayList<>();

    private final Set<Value> locked = new HashSet<>();
    private final Map<Value, Value> guardOf = new HashMap<>();
    private Value stackPointer;
    private Value frameBase;
    private int position;
    private int nextExit = -1;

    Sequencer(RegionFlow flow, List<Step> order, int limit) {
        super(flow.plan.machine, new HashMap<>(flow.immediates), flow.valueCount, flow.stepCount);
        this.flow = flow;
        this.order = order;
        this.limit = limit;
        guards = machine.target.guards();
        convention = machine.target.convention();
        uses = new Uses(order, flow.valueCount, guards.inPort() ? 0 : guards.locations().length);
        slots = new Slots(flow.plan.frame(), this);
        current = new Value[flow.valueCount];
        stackPointer = flow.stackPointer;
        frameBase = flow.frameBase;
    }

    Sequence run() {
        for (Value value : flow.entering) {
            slots.enter(value);
            if (value.entryLocation != Value.NOWHERE) {
                admit(value, value);
            }
        }
        for (; position < order.size(); position++) {
            Step step = order.get(position);
            line = step.line;
            dropUnneeded();
            storeEarly();
            for (Value condition : uses.guardsSetBefore(position)) {
                guardOf.put(condition, setGuard(condition));
            }
            Value guard = step.guard == null || guards.inPort()
                    ? null
                    : guardOf.containsKey(step.guard) ? guardOf.get(step.guard) : setGuard(step.guard);
            if (step.kind == Step.Kind.EXIT) {
                exit(step, guard);
            } else {
                ordinary(step, guard);
            }
        }
        Value zero = number(0);
        return new Sequence(flow, steps, valueCount, stepCount + 1, slots.spillSlotsUsed(), zero);
    }

    private void admit(Value original, Value standIn) {
        current[original.id] = standIn;
        if (!standIn.outside && !standIn.fleeting && !standIn.isImmediate()) {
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
                && value.recipe == null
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
        while (nextExit < position || order.get(nextExit).kind != Step.Kind.EXIT) {
            nextExit++;
        }
        for (Step.Demand store : position < flow.prologueSteps ? List.<Step.Demand>of() : order.get(nextExit).stores) {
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
        int first = steps.size();
        slots.store(slot, value, now(value), now(frameBase));
        markFleeting(first, steps.size() - 1);
    }

    /** The steps that compute an address have no register to wait in if all are taken. */
    private void markFleeting(int from, int to) {
        for (Step step : steps.subList(from, to)) {
            step.outputs[0].fleeting = resident.size() >= limit && convention.bypassesEverywhere();
        }
    }

    private void makeRoom(int count) {
        while (resident.size() + count > limit) {
            Value victim = null;
            double furthest = -1;
            for (Value value : resident) {
                double distance = (nextNeed(value, position) - (double) position + 1)
                        * (value.recipe != null || slots.find(value) >= 0 ? 2 : 1);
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
            boolean free = value.recipe != null && immediateFor(value.recipe);
            // The very last load from a frame can use the register that pointed to it.
            boolean last = releasesFrame
                    && frameBase != stackPointer
                    && value == missing.get(missing.size() - 1)
                    && value.recipe == null;
            makeRoom(free || last ? 0 : 1);
            admit(value, value.recipe != null ? constant(value.recipe) : slots.load(value, now(frameBase)));
        }
    }

    private boolean immediateFor(Constant constant) {
        long[] range = range(constant, flow.plan.graph().word);
        return machine.target.immediates().canEncode(range[0], range[1]);
    }

    private Value setGuard(Value condition) {
        fetch(List.of(condition), false);
        Value guard = add(Step.Kind.GUARD, 1, now(condition)).outputs[0];
        uses.consume(condition, position);
        locked.clear();
        dropUnneeded();
        return guard;
    }

    private void ordinary(Step step, @Nullable Value guard) {
        fetch(Arrays.asList(step.inputs), false);
        boolean fleeting = resident.size() + growth(step, position) > limit
                && canPassOn(position, resident.size() + growth(step, position) - 1);
        if (!fleeting && resident.size() + growth(step, position) > limit) {
            makeRoomFor(step);
        }
        Step copy = step.copy();
        Arrays.setAll(copy.inputs, i -> now(step.inputs[i]));
        copy.guard = guard;
        if (fleeting) {
            copy.outputs = new Value[] {newValue()};
            copy.outputs[0].fleeting = true;
            copy.outputs[0].producer = copy;
        }
        steps.add(copy);
        for (Value value : overflow) {
            drop(value);
        }
        overflow.clear();
        for (int i = 0; i < step.outputs.length; i++) {
            admit(step.outputs[i], copy.outputs[i]);
        }
        stackPointer = step.register == convention.stackPointer() ? step.outputs[0] : stackPointer;
        frameBase = step.becomesFrameBase ? step.outputs[0] : frameBase;
        locked.clear();
    }

    private void makeRoomFor(Step step) {
        int growth = growth(step, position);
        for (Value input : step.inputs) {
            long spillable = resident.stream()
                    .filter(value -> !locked.contains(value) && value != stackPointer && value != frameBase)
                    .count();
            if (resident.size() + growth - spillable > limit
                    && canOverwrite(step, input)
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

    /** How many more registers are taken after a step than before it. */
    private int growth(Step step, int at) {
        int freed = 0;
        for (int i = 0; i < step.inputs.length; i++) {
            Value input = step.inputs[i];
            boolean dies = !input.isImmediate()
                    && nextNeed(input, at + 1) == Uses.NEVER
                    && Arrays.asList(step.inputs).indexOf(input) == i;
            freed += dies && resident.contains(input) && canOverwrite(step, input) ? 1 : 0;
        }
        boolean replacesStackPointer = step.register == convention.stackPointer()
                && uses.next(stackPointer, at + 1) == Uses.NEVER
                && uses.storesOf(stackPointer).isEmpty()
                && (frameBase != stackPointer || step.becomesFrameBase);
        return step.outputs.length - freed - (replacesStackPointer ? 1 : 0);
    }

    /** A select writes its register before it reads the guarded input, unless the two can change places. */
    private boolean canOverwrite(Step step, Value input) {
        return step.kind != Step.Kind.SELECT || input == step.inputs[0] || guards.canWrite(!step.inverted);
    }

    /** Whether a step's only result can go straight to the next step, with so many registers taken meanwhile. */
    private boolean canPassOn(int at, int taken) {
        Step step = order.get(at);
        Step next = order.get(at + 1);
        if (!convention.bypassesEverywhere()
                || taken > limit
                || step.kind != Step.Kind.OPERATION
                || step.outputs.length != 1
                || next.kind != Step.Kind.OPERATION
                || next.guard != null
                || !uses.guardsSetBefore(at + 1).isEmpty()) {
            return false;
        }
        Value result = step.outputs[0];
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

    private void exit(Step step, @Nullable Value guard) {
        for (Step.Demand store : step.stores) {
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
        List<Value> needed = new ArrayList<>(Arrays.asList(step.inputs));
        if (step.guard != null && guard == null) {
            needed.add(step.guard);
        }
        step.demands.forEach(demand -> needed.add(demand.value()));
        fetch(
                needed,
                step.exit().last()
                        && step.exit().target() == null
                        && step.exit().kind() == Exit.Kind.RETURN);
        Step copy = step.copy();
        Arrays.setAll(copy.inputs, i -> now(step.inputs[i]));
        copy.demands = new ArrayList<>();
        Set<Value> demanded = new HashSet<>();
        int extra = guards.inPort() && step.guard != null ? 1 : 0;
        for (Step.Demand demand : step.demands) {
            boolean takesRegister = demand.place() != convention.returnAddress();
            extra += takesRegister && (!resident.contains(demand.value()) || !demanded.add(demand.value())) ? 1 : 0;
        }
        if (!step.exit().last()) {
            makeRoom(extra);
        }
        int first = steps.size();
        for (Step.Demand demand : step.demands) {
            boolean closesFrame = demand.place() == convention.stackPointer();
            copy.demands.add(new Step.Demand(
                    demand.place(),
                    offset(now(demand.value()), closesFrame ? step.exit().frameSize() : 0)));
        }
        markFleeting(first, Math.max(first, steps.size() - 1));
        copy.guard = guard != null || step.guard == null ? guard : portTest(now(step.guard));
        copy.stores = step.stores;
        steps.add(copy);
        locked.clear();
    }

    private Value portTest(Value condition) {
        List<Implementation> unit = PortTest.choices(
                machine.target.tables().implementations(),
                machine.target.network().bankOf()[guards.locations()[0]]);
        Value result = run(requireNonNull(machine.on(unit.get(0).operation(), unit)), condition, number(0)).outputs[0];
        result.fleeting = true;
        return result;
    }
}

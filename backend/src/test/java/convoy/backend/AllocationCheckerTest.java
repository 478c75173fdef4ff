package convoy.backend;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.backend.allocate.Allocation;
import convoy.backend.allocate.Superblock;
import convoy.backend.allocate.Superblock.Home;
import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.MachineInstr.Demand;
import convoy.backend.flow.Value;
import convoy.backend.mir.Call;
import convoy.backend.mir.Effect;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.verify.ScheduleChecker;
import convoy.backend.verify.SuperblockCode;
import convoy.common.program.Constant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Spoils right allocations in place, one fault at a time, and expects the checker to notice each. */
class AllocationCheckerTest {
    private record Mutation(CheckedFunction function, String name, Runnable change) {}

    private final List<Mutation> mutations = new ArrayList<>();
    private final Deque<Runnable> undo = new ArrayDeque<>();

    /** A superblock in which mutations can be proposed. */
    private final class Site {
        final CheckedFunction function;
        final Superblock superblock;
        final List<MachineInstr> instrs;
        final List<Value> entering;

        Site(CheckedFunction function, SuperblockCode piece) {
            this.function = function;
            superblock = piece.superblock();
            instrs = piece.sequence().instrs();
            entering = piece.sequence().dependences().entering;
        }

        void propose(Object what, Runnable change) {
            mutations.add(new Mutation(function, function.plan().name() + ", " + superblock + ": " + what, change));
        }
    }

    private void inEachSuperblock(Consumer<Site> action) {
        CheckerSamples.ALL.forEach(
                function -> function.pieces().forEach(piece -> action.accept(new Site(function, piece))));
    }

    private void atEach(Predicate<MachineInstr> kind, BiConsumer<Site, MachineInstr> action) {
        inEachSuperblock(site -> site.instrs.stream().filter(kind).forEach(instr -> action.accept(site, instr)));
    }

    private static List<String> problems(CheckedFunction function) {
        return new ScheduleChecker(function.target()).checkAllocation(function.pieces());
    }

    private void allAreCaught(String problem) {
        assertThat(mutations).isNotEmpty();
        for (Mutation mutation : CheckerSamples.pick(mutations.stream())) {
            try {
                mutation.change.run();
                assertThat(problems(mutation.function)).as(mutation.name).anyMatch(each -> each.contains(problem));
            } finally {
                while (!undo.isEmpty()) {
                    undo.pop().run();
                }
            }
            assertThat(problems(mutation.function)).isEmpty();
        }
    }

    private <T> void set(T old, T changed, Consumer<T> setter) {
        setter.accept(changed);
        undo.push(() -> setter.accept(old));
    }

    private void setInput(MachineInstr instr, int index, Value value) {
        set(instr.inputs[index], value, each -> instr.inputs[index] = each);
    }

    private void setHome(Superblock superblock, Node node, Home home) {
        set(requireNonNull(superblock.homes.get(node)), home, each -> superblock.homes.put(node, each));
    }

    private void changeDemands(MachineInstr exit, UnaryOperator<Demand> change) {
        set(exit.demands, exit.demands.stream().map(change).toList(), each -> exit.demands = each);
    }

    private void remove(Site site, MachineInstr instr) {
        int index = site.instrs.indexOf(instr);
        site.instrs.remove(index);
        undo.push(() -> site.instrs.add(index, instr));
    }

    private static boolean usesSlot(MachineInstr instr) {
        return instr.effect == Effect.NONE && instr.operation != null && instr.operation.touchesMemory();
    }

    private static boolean spills(MachineInstr instr) {
        return usesSlot(instr) && instr.outputs.length == 0;
    }

    /** The block before such a loop is empty but for its jump, which carries the count. */
    @Test
    void aHardwareLoopBehindABranchKeepsItsCount() {
        assertThat(CheckerSamples.ALL.stream()
                        .filter(function -> function.plan().name().equals("sometimes"))
                        .flatMap(function -> function.pieces().stream())
                        .flatMap(piece -> piece.sequence().instrs().stream())
                        .filter(instr -> instr.operation != null
                                && instr.operation.name().equals("hwloop")))
                .singleElement()
                .satisfies(start -> assertThat(start.inputs[0].immediate).isEqualTo(new Constant.Literal(50)));
    }

    @Test
    void swappedHomes() {
        inEachSuperblock(site ->
                site.superblock.homes.forEach((first, here) -> site.superblock.homes.forEach((second, there) -> {
                    if (first.id < second.id && !here.equals(there)) {
                        site.propose(first + " and " + second, () -> {
                            setHome(site.superblock, first, there);
                            setHome(site.superblock, second, here);
                        });
                    }
                })));
        allAreCaught("instead of");
    }

    @Test
    void aValueThatLivenessMissed() {
        inEachSuperblock(site -> site.superblock.homes.forEach((node, home) -> {
            if (site.superblock.head().phis.contains(node)) {
                site.propose(node, () -> setHome(site.superblock, node, new Home(Home.NONE, Home.NONE)));
            }
        }));
        allAreCaught("instead of");
    }

    @Test
    void aDroppedSpill() {
        atEach(AllocationCheckerTest::spills, (site, store) -> site.propose(store, () -> remove(site, store)));
        allAreCaught("");
    }

    @Test
    void aSpillOrReloadOfTheWrongSlot() {
        atEach(AllocationCheckerTest::usesSlot, (site, access) -> {
            MachineInstr address = access.inputs[0].producer;
            if (address != null
                    && address.inputs.length == 2
                    && address.inputs[1].immediate instanceof Constant.Literal offset) {
                // The other accesses of the superblock have the offsets of its other slots.
                site.instrs.stream()
                        .filter(AllocationCheckerTest::usesSlot)
                        .map(other -> other.inputs[0].producer)
                        .filter(other -> other != null && other.inputs.length == 2 && other.inputs[1].isImmediate())
                        .map(other -> other.inputs[1])
                        .filter(other -> !offset.equals(other.immediate))
                        .findFirst()
                        .ifPresent(other -> site.propose(access, () -> setInput(address, 1, other)));
            }
        });
        allAreCaught("");
    }

    @Test
    void aSlotOutsideTheFrame() {
        atEach(AllocationCheckerTest::usesSlot, (site, access) -> {
            MachineInstr address = access.inputs[0].producer;
            if (site.superblock.precedingCall() != null && address != null) {
                Value offset = address.inputs[1];
                Constant beyond =
                        new Constant.Literal(site.function.plan().frame().size());
                site.propose(
                        access, () -> set(requireNonNull(offset.immediate), beyond, each -> offset.immediate = each));
            }
        });
        allAreCaught("part of the frame");
    }

    @Test
    void aSlotThatIsReusedBeforeASecondReturn() {
        inEachSuperblock(site -> {
            Node call = site.superblock.precedingCall();
            if (call != null && call.detail(Call.class).returnsTwice()) {
                Superblock last = site.function
                        .pieces()
                        .get(site.function.pieces().size() - 1)
                        .superblock();
                site.superblock.homes.forEach((owner, home) -> last.homes.keySet().stream()
                        .filter(other -> !other.equals(owner))
                        .forEach(other -> site.propose(other, () -> setHome(last, other, home))));
            }
        });
        allAreCaught("a second time");
    }

    @Test
    void aSpillToAHomeThatMayMovePastAnExit() {
        atEach(
                instr -> spills(instr) && instr.observable,
                (site, store) -> site.propose(store, () -> set(true, false, each -> store.observable = each)));
        allAreCaught("outlasts the superblock");
    }

    /** These are the phis' copies, the arguments, the results and the restored registers. */
    @Test
    void aWrongOrMissingCopyAtAnExit() {
        atEach(instr -> instr.exit != null, (site, exit) -> {
            for (Demand victim : exit.demands) {
                List<Demand> others = exit.demands.stream()
                        .filter(each -> !each.equals(victim))
                        .toList();
                site.propose(exit + " without " + victim, () -> set(exit.demands, others, each -> exit.demands = each));
                others.stream()
                        .filter(other -> other.value().id != victim.value().id)
                        .findFirst()
                        .ifPresent(other -> site.propose(
                                exit + " with " + other + " for " + victim,
                                () -> changeDemands(
                                        exit,
                                        each -> each.equals(victim)
                                                ? new Demand(victim.place(), other.value())
                                                : each)));
            }
        });
        allAreCaught("after an exit");
    }

    /** The home, the copy into it and its readers all agree, as they would if the allocator had chosen it. */
    @Test
    void aCallerSavedRegisterKeptAcrossACall() {
        inEachSuperblock(site -> {
            int index = site.function.plan().layout.indexOf(site.superblock);
            if (site.superblock.precedingCall() == null) {
                return;
            }
            List<MachineInstr> before =
                    site.function.pieces().get(index - 1).sequence().instrs();
            MachineInstr call = before.get(before.size() - 1);
            int[] free = Arrays.stream(site.function.target().convention().callerSaved())
                    .filter(register -> call.demands.stream().noneMatch(demand -> demand.place() == register)
                            && site.entering.stream().noneMatch(value -> value.entryLocation == register))
                    .toArray();
            for (Map.Entry<Node, Home> entry : site.superblock.homes.entrySet()) {
                Home home = entry.getValue();
                if (home.register() != Home.NONE && free.length > 0) {
                    int wrong = free[free.length - 1];
                    site.propose(entry.getKey(), () -> {
                        setHome(site.superblock, entry.getKey(), new Home(wrong, home.slot()));
                        changeDemands(
                                call, each -> each.place() == home.register() ? new Demand(wrong, each.value()) : each);
                        site.entering.stream()
                                .filter(value -> value.entryLocation == home.register())
                                .forEach(value -> set(home.register(), wrong, each -> value.entryLocation = each));
                    });
                }
            }
        });
        allAreCaught("holds nothing known");
    }

    @Test
    void aCalleeSavedRegisterThatIsUsedButNotSaved() {
        inEachSuperblock(site -> {
            List<Integer> usable = site.function.plan().allocation.usable();
            for (int register : site.function.target().convention().calleeSaved()) {
                if (site.superblock.id == 0 && !usable.contains(register)) {
                    site.propose(register, () -> {
                        usable.add(register);
                        undo.push(() -> usable.remove(usable.size() - 1));
                    });
                }
            }
        });
        allAreCaught("holds nothing known");
    }

    @Test
    void aPromiseToKeepARegisterThatIsUsed() {
        inEachSuperblock(site -> {
            Allocation allocation = site.function.plan().allocation;
            for (int register : allocation.usable()) {
                if (site.superblock.tail().end.op == Op.RETURN
                        && !allocation.kept().get(register)) {
                    site.propose(register, () -> {
                        allocation.kept().set(register);
                        undo.push(() -> allocation.kept().clear(register));
                    });
                }
            }
        });
        allAreCaught("instead of");
    }

    /** These are operands, frame offsets and the digits of constants that are built or made again. */
    @Test
    void aWrongNumber() {
        atEach(instr -> instr.exit == null, (site, instr) -> {
            for (Value input : instr.inputs) {
                if (input.immediate instanceof Constant.Literal literal) {
                    site.propose(
                            instr,
                            () -> set(
                                    literal,
                                    new Constant.Literal(literal.value() ^ 1),
                                    each -> input.immediate = each));
                }
            }
        });
        allAreCaught("");
    }

    @Test
    void anInvertedGuard() {
        atEach(
                instr -> instr.guard != null,
                (site, instr) ->
                        site.propose(instr, () -> set(instr.inverted, !instr.inverted, each -> instr.inverted = each)));
        allAreCaught("");
    }

    @Test
    void aDroppedStore() {
        atEach(
                instr -> instr.effect.isObservable() && instr.outputs.length == 0,
                (site, store) -> site.propose(store, () -> remove(site, store)));
        allAreCaught("is not done before an exit");
    }

    @Test
    void anotherLoadOfTheSameAddress() {
        atEach(
                instr -> instr.effect == Effect.ORDERED && instr.outputs.length == 1,
                (site, load) -> site.instrs.stream()
                        .dropWhile(other -> !other.equals(load))
                        .skip(1)
                        .filter(other -> other.effect == Effect.ORDERED && other.outputs.length == 1)
                        .findFirst()
                        .ifPresent(other -> site.propose(load, () -> {
                            Value[] outputs = load.outputs;
                            set(outputs, other.outputs, each -> load.outputs = each);
                            set(other.outputs, outputs, each -> other.outputs = each);
                        })));
        allAreCaught("instead of");
    }
}

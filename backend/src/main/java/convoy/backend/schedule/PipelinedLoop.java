package convoy.backend.schedule;

import static java.util.Objects.requireNonNull;

import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Sequence;
import convoy.backend.flow.Value;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The code of a software-pipelined loop: a prologue that starts one more iteration in each initiation interval, the
 * kernel itself, an epilogue that finishes those under way, and the rest of the superblock. If the loop can end before
 * the kernel is reached, each interval of the prologue is followed by an epilogue of its own.
 *
 * <p>Requires a modulo schedule. Guarantees the same effects and results as the plain loop for any number of trips.
 */
public final class PipelinedLoop {
    /**
     * What an instruction of code costs, in cycles for each entry to the loop. It keeps a long prologue from being
     * bought for a cycle or two.
     */
    static final double SIZE_WEIGHT = 0.05;

    /**
     * The cycles that leaving from the prologue adds, for its extra jumps. That happens only when there are few trips.
     */
    private static final int EARLY_EXIT_CYCLES = 8;

    private final ModuloScheduler kernel;
    private final Schedule rest;
    private final List<Instruction> preload;
    private final int initiationInterval;
    private final int stages;
    private final int length;

    /** Whether the loop is sure to get as far as the kernel. */
    private final boolean runsLong;

    PipelinedLoop(ModuloScheduler kernel) {
        this.kernel = kernel;
        initiationInterval = kernel.initiationInterval;
        length = kernel.length();
        stages = (length + initiationInterval - 1) / initiationInterval;
        runsLong = sequence().dependences().superblock.head().trips > stages - kernel.decidedAfter;
        Map<Value, Integer> locations = new LinkedHashMap<>(kernel.resultRegisters);
        kernel.shape.invariants.forEach(value -> locations.put(value, value.entryLocation));
        rest = new SuperblockScheduler(sequence(), Tactics.PLAIN).run(kernel.shape.end + 1, locations);
        preload = preload();
    }

    /** Fills the ports that keep their value throughout. */
    private List<Instruction> preload() {
        Workspace work = new Workspace(
                sequence(),
                Tactics.PLAIN,
                0,
                sequence().dependences().plan.allocation.usable());
        sequence().dependences().entering.stream()
                .filter(value -> value.entryLocation != Value.NOWHERE)
                .forEach(value -> work.occupancy.open(work.occupancy.add(value, value.entryLocation, 0, 0, null)));
        work.router.detours = work.router.maxDetours;
        kernel.values.pinned.forEach((port, value) -> {
            for (int time = 0; !work.router.feed(value, port, time, time); time++) {
                if (time > work.table.horizon() + InstrPlacer.LOOK_BACK) {
                    throw new Stuck(kernel.shape.jump());
                }
            }
        });
        Rendering rendering = new Rendering(work);
        return IntStream.range(0, work.table.horizon())
                .mapToObj(rendering::instruction)
                .toList();
    }

    public Sequence sequence() {
        return kernel.shape.sequence;
    }

    public int initiationInterval() {
        return initiationInterval;
    }

    public int stages() {
        return stages;
    }

    /** The moves of one iteration. */
    public int moves() {
        return kernel.work.table.moves();
    }

    /** The jump that repeats the kernel, and then the other exits as a single trip reaches them. */
    public List<Schedule.Leave> leaves() {
        List<Schedule.Leave> leaves = new ArrayList<>();
        leaves.add(new Schedule.Leave(kernel.shape.jump(), initiationInterval));
        rest.leaves()
                .forEach(each -> leaves.add(new Schedule.Leave(each.instr(), preload.size() + length + each.time())));
        return leaves;
    }

    /** The cycles that so many iterations take, with a little added for the code's size. */
    double cost(double trips) {
        int early = runsLong ? 0 : stages - kernel.decidedAfter;
        double size = length + (length - initiationInterval) * (1.0 + early) + rest.length();
        return preload.size()
                + (trips - 1) * initiationInterval
                + length
                + rest.length()
                + Math.min(early, 1) * EARLY_EXIT_CYCLES / trips
                + SIZE_WEIGHT * size;
    }

    /**
     * One initiation interval of the loop's code; the kernel is the last. {@code addresses} gives the jump targets by
     * block.
     */
    private List<Instruction> block(int block, IntFunction<Constant> addresses) {
        boolean jumps = !runsLong || block == stages - 1;
        Rendering rendering = new Rendering(kernel.work) {
            @Override
            boolean includes(int time, @Nullable MachineInstr instr) {
                return time / initiationInterval <= block && (jumps || instr != kernel.shape.jump());
            }

            @Override
            Constant constant(Value value, int time) {
                boolean target = value == kernel.shape.jump().inputs[kernel.shape.jump().inputs.length - 1];
                return target
                        ? addresses.apply(Math.min(block - time / initiationInterval + kernel.decidedAfter, stages - 1))
                        : super.constant(value, time);
            }
        };
        return IntStream.range(0, initiationInterval)
                .mapToObj(rendering::instruction)
                .toList();
    }

    /** What remains to be done when the loop ends in a block. */
    private List<Instruction> epilogue(int block) {
        List<Instruction> code = new ArrayList<>();
        for (int cycle = 0; cycle < length - kernel.decidedAfter * initiationInterval; cycle++) {
            int passed = cycle / initiationInterval + 1;
            code.add(
                    new Rendering(kernel.work) {
                        @Override
                        boolean includes(int time, @Nullable MachineInstr instr) {
                            return time / initiationInterval >= kernel.decidedAfter - 1 + passed
                                    && time / initiationInterval <= block + passed;
                        }
                    }.instruction(cycle));
        }
        return code;
    }

    /** The whole superblock. */
    public List<Instruction> instructions() {
        DependenceGraph dependences = sequence().dependences();
        CodeAddresses places = dependences.plan.addresses;
        int delay = kernel.work.target.delaySlots() + 1;
        Constant.Reference original = (Constant.Reference)
                requireNonNull(kernel.shape.jump().inputs[kernel.shape.jump().inputs.length - 1].immediate);
        int[] numbers = new int[stages];
        Arrays.setAll(numbers, unused -> places.add(dependences.superblock));
        int restNumber = places.add(dependences.superblock);
        List<Instruction> code = new ArrayList<>(preload);
        for (int block = 0; block < stages; block++) {
            places.set(numbers[block], new CodeAddresses.Place(dependences.superblock, code.size()));
            code.addAll(block(
                    block,
                    target -> new Constant.Reference(
                            original.symbol(),
                            numbers[target],
                            original.addressBits(),
                            0,
                            original.fieldBits(),
                            original.relative(),
                            0)));
            places.setJump(numbers[block], new CodeAddresses.Place(dependences.superblock, code.size() - delay));
            if (block == stages - 1 || (!runsLong && block >= kernel.decidedAfter - 1)) {
                code.addAll(epilogue(block));
                code.addAll(block == stages - 1 ? List.of() : jumpTo(restNumber));
            }
        }
        places.set(restNumber, new CodeAddresses.Place(dependences.superblock, code.size()));
        rest.noteJumps(code.size());
        code.addAll(rest.instructions());
        return code;
    }

    private List<Instruction> jumpTo(int address) {
        return new SuperblockScheduler(sequence().dependences().jumpTo(address), Tactics.PLAIN, List.of())
                .run(0, Map.of())
                .instructions();
    }

    /**
     * Whether the jump's target can differ between the prologue's initiation intervals, which a relative jump's cannot.
     */
    boolean canBeWritten() {
        MachineInstr jump = kernel.shape.jump();
        boolean relative = jump.inputs[jump.inputs.length - 1].immediate instanceof Constant.Reference reference
                && reference.relative();
        return jump.inputs[jump.inputs.length - 1].isImmediate()
                && (runsLong || !relative || stages == kernel.decidedAfter);
    }

    /** The numbers of iterations that between them take every path through the code. */
    public IntStream distinctTrips() {
        int intoKernel = stages - kernel.decidedAfter + 1;
        return IntStream.rangeClosed(runsLong ? intoKernel : 1, intoKernel + 1);
    }
}

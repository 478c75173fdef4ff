package convoy.backend.schedule;

import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.Exit;
import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Sequence;
import convoy.common.program.Instruction;
import java.util.List;
import java.util.stream.IntStream;

/** A scheduled superblock. */
public final class Schedule {
    /**
     * What a cycle is worth in instructions when size comes first: enough to choose between schedules of one length.
     */
    private static final double CYCLE_WEIGHT_FOR_SIZE = 0.1;

    /**
     * What an instruction is worth in cycles otherwise. It counts for the code behind an exit that is nearly always
     * taken.
     */
    private static final double LENGTH_WEIGHT = 0.02;

    /** Among equals, fewer moves leave more buses free for delay slots and use less energy. */
    private static final double MOVE_WEIGHT = 0.001;

    /** An exit, and the first cycle that no longer runs if it is taken. */
    public record Leave(MachineInstr instr, int time) {}

    final Workspace work;
    private final List<Departure> departures;

    Schedule(Workspace work, List<Departure> departures) {
        this.work = work;
        this.departures = departures;
    }

    public Sequence sequence() {
        return work.sequence;
    }

    public int length() {
        return departures.get(departures.size() - 1).time();
    }

    public List<Leave> leaves() {
        return departures.stream()
                .map(each -> new Leave(each.instr(), each.time()))
                .toList();
    }

    /** By machine instruction id, the first cycle at which the effects and exits before that one are over. */
    public int[] settled() {
        List<MachineInstr> instrs = sequence().dependences().instrs;
        int[] cycles = new int[instrs.size()];
        int exits = 0;
        for (int id = 0; id + 1 < cycles.length; id++) {
            MachineInstr instr = instrs.get(id);
            int over = instr.kind == MachineInstr.Kind.EXIT
                    ? departures.get(exits++).time()
                    : instr.inSourceOrder ? work.starts[id] + 1 : 0;
            cycles[id + 1] = Math.max(cycles[id], over);
        }
        return cycles;
    }

    /** The cycles until an exit is taken, less those that a loop will gain by having its own start in its delay slots. */
    int cyclesTo(int exitIndex) {
        Departure departure = departures.get(exitIndex);
        Exit exit = departure.instr().exit();
        if (exit.address() < 0 || exit.target() != sequence().dependences().superblock) {
            return departure.time();
        }
        int mark = work.undoLog.mark();
        int skipped = DelaySlots.fill(this, exitIndex, this);
        work.undoLog.undo(mark);
        return departure.time() - skipped;
    }

    /** The cycles that the buses, or the ports of the busiest register file, need for the moves before the first exit. */
    double transportCycles() {
        int[] reads = new int[work.network.banks().length];
        int[] writes = new int[reads.length];
        double moves = 0;
        for (int time = 0; time < departures.get(0).time(); time++) {
            for (int bus = 0; bus < work.network.busCount(); bus++) {
                Transport move = work.table.transportOn(time, bus);
                if (move != null) {
                    moves++;
                    writes[work.network.bankOf()[move.destination]]++;
                    if (move.source != null) {
                        reads[move.source.bank.id()]++;
                    }
                }
            }
        }
        double cycles = moves / work.network.busCount();
        for (int file : work.network.files()) {
            cycles = Math.max(cycles, (double) reads[file] / work.bank(file).reads().length);
            cycles = Math.max(cycles, (double) writes[file] / work.bank(file).writes().length);
        }
        return cycles;
    }

    /** The cycles that a run of the superblock takes on average, with ties going to the one that has fewer moves. */
    double cost(boolean forSize) {
        double cycles = 0;
        for (Departure each : departures) {
            cycles += each.instr().exit().share() * (forSize ? each.time() : cyclesTo(departures.indexOf(each)));
        }
        return (forSize ? CYCLE_WEIGHT_FOR_SIZE * cycles + length() : cycles + LENGTH_WEIGHT * length())
                + MOVE_WEIGHT * work.table.moves();
    }

    public List<Instruction> instructions() {
        Rendering rendering = new Rendering(work);
        return IntStream.range(0, length()).mapToObj(rendering::instruction).toList();
    }

    /** Records where the jumps are, given how far into its superblock this code starts. */
    public void noteJumps(int offset) {
        DependenceGraph dependences = work.sequence.dependences();
        if (dependences.superblock.head().counted) {
            dependences.plan.addresses.setLoopLength(
                    dependences.superblock, departures.get(0).time());
        }
        for (Departure each : departures) {
            int time = offset + each.time() - work.target.delaySlots() - 1;
            dependences.plan.addresses.setJump(
                    each.instr().exit().address(), new CodeAddresses.Place(dependences.superblock, time));
        }
    }
}

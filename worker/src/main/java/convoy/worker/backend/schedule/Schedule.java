package convoy.worker.backend.schedule;

import convoy.common.program.Instruction;
import convoy.worker.backend.flow.CodeAddresses;
import convoy.worker.backend.flow.RegionFlow;
import convoy.worker.backend.flow.Sequence;
import convoy.worker.backend.flow.Step;
import java.util.List;
import java.util.stream.IntStream;

/** A scheduled region. */
public final class Schedule {
    /** An exit, and the first cycle that no longer runs if it is taken. */
    public record Leave(Step step, int time) {}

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
                .map(each -> new Leave(each.step(), each.time()))
                .toList();
    }

    /** The cycles that a run of the region takes on average, with ties going to the one that has fewer moves. */
    double cost(boolean forSize) {
        double cycles = 0;
        for (Departure each : departures) {
            cycles += each.step().exit().share() * each.time();
        }
        return (forSize ? 0.1 * cycles + length() : cycles + 0.02 * length()) + 0.001 * work.table.moves();
    }

    public List<Instruction> instructions() {
        Rendering rendering = new Rendering(work);
        return IntStream.range(0, length()).mapToObj(rendering::instruction).toList();
    }

    /** Records where the jumps are, given how far into its region this code starts. */
    public void noteJumps(int offset) {
        RegionFlow flow = work.sequence.flow();
        if (flow.region.head().counted) {
            flow.plan.addresses.setLoopLength(flow.region, departures.get(0).time());
        }
        for (Departure each : departures) {
            int time = offset + each.time() - work.target.delaySlots() - 1;
            flow.plan.addresses.setJump(each.step().exit().address(), new CodeAddresses.Place(flow.region, time));
        }
    }
}

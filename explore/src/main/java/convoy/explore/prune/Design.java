package convoy.explore.prune;

import convoy.common.machine.Machine;
import convoy.common.measure.Outcome;
import convoy.explore.measure.Subject;
import java.util.List;

/** A machine, and how each program ran on it. */
public record Design(Subject subject, List<Outcome.Run> runs) {
    public Machine machine() {
        return subject.machine();
    }
}

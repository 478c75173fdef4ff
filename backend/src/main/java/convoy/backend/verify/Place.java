package convoy.backend.verify;

import java.util.ArrayList;
import java.util.List;

/** What a register or port holds over time. */
final class Place {
    /** A value that can be read from a cycle on. */
    private record Change(int time, Term value) {}

    private final List<Change> changes = new ArrayList<>(4);
    private final Term initial;

    Place(Term initial) {
        this.initial = initial;
    }

    /** Of two changes for one cycle, the later call wins. */
    void set(int time, Term value) {
        changes.add(lastUntil(time) + 1, new Change(time, value));
    }

    Term at(int time) {
        int last = lastUntil(time);
        return last < 0 ? initial : changes.get(last).value;
    }

    boolean changesAt(int time) {
        int last = lastUntil(time);
        return last >= 0 && changes.get(last).time == time;
    }

    private int lastUntil(int time) {
        int last = changes.size() - 1;
        while (last >= 0 && changes.get(last).time > time) {
            last--;
        }
        return last;
    }
}

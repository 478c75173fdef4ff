package convoy.backend.schedule;

import convoy.backend.mir.Word;
import java.util.Arrays;

/** For each location, one bit for each cycle in which it holds something. */
final class Marks {
    private final UndoLog undoLog;
    private final int locations;
    private final int initiationInterval;

    /** By cycle divided by 64, then by location. */
    private long[][] chunks = new long[4][];

    Marks(ReservationTable table) {
        undoLog = table.undoLog;
        locations = table.network.locationCount();
        initiationInterval = table.initiationInterval;
    }

    private long[] chunk(int index) {
        if (index >= chunks.length) {
            chunks = Arrays.copyOf(chunks, 2 * index);
        }
        if (chunks[index] == null) {
            chunks[index] = new long[locations];
        }
        return chunks[index];
    }

    boolean isClear(int location, int from, int to) {
        if (initiationInterval == 0 || to < from) {
            return isClearRun(location, from, to);
        }
        int start = Math.floorMod(from, initiationInterval);
        int end = start + to - from;
        return to - from < initiationInterval
                && isClearRun(location, start, Math.min(end, initiationInterval - 1))
                && isClearRun(location, 0, end - initiationInterval);
    }

    private boolean isClearRun(int location, int from, int to) {
        for (int time = from; time <= to; time = (time | (Long.SIZE - 1)) + 1) {
            if ((chunk(time / Long.SIZE)[location] >>> time & Word.ones(to - time + 1)) != 0) {
                return false;
            }
        }
        return true;
    }

    void set(int location, int from, int to, boolean taken) {
        int start = initiationInterval == 0 ? from : Math.floorMod(from, initiationInterval);
        int end = start + to - from;
        setRun(location, start, initiationInterval == 0 ? end : Math.min(end, initiationInterval - 1), taken);
        setRun(location, 0, initiationInterval == 0 ? -1 : end - initiationInterval, taken);
    }

    private void setRun(int location, int from, int to, boolean taken) {
        for (int time = from; time <= to; time = (time | (Long.SIZE - 1)) + 1) {
            long[] chunk = chunk(time / Long.SIZE);
            long bits = Word.ones(to - time + 1) << time;
            undoLog.set(chunk, location, taken ? chunk[location] | bits : chunk[location] & ~bits);
        }
    }
}

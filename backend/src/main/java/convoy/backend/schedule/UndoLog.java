package convoy.backend.schedule;

import java.util.Arrays;

/** A log of changes, so that a placement can be tried and taken back. */
final class UndoLog {
    private static final int END = 0;
    private static final int READERS = 1;

    private Object[] targets = new Object[256];
    private int[] indices = new int[256];
    private long[] olds = new long[256];
    private int size;

    int mark() {
        return size;
    }

    void set(long[] array, int index, long value) {
        log(array, index, array[index]);
        array[index] = value;
    }

    void setEnd(LiveRange liveRange, int to) {
        log(liveRange, END, liveRange.to);
        liveRange.to = to;
    }

    void setReaders(LiveRange liveRange, int readers) {
        log(liveRange, READERS, liveRange.readers);
        liveRange.readers = readers;
    }

    private void log(Object target, int index, long old) {
        if (size == targets.length) {
            targets = Arrays.copyOf(targets, 2 * size);
            indices = Arrays.copyOf(indices, 2 * size);
            olds = Arrays.copyOf(olds, 2 * size);
        }
        targets[size] = target;
        indices[size] = index;
        olds[size++] = old;
    }

    /** Returns false, so that a failed attempt can end with this call. */
    boolean undo(int mark) {
        while (size > mark) {
            size--;
            if (targets[size] instanceof long[] array) {
                array[indices[size]] = olds[size];
            } else if (indices[size] == END) {
                ((LiveRange) targets[size]).to = (int) olds[size];
            } else {
                ((LiveRange) targets[size]).readers = (int) olds[size];
            }
        }
        return false;
    }
}

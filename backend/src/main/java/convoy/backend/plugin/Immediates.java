package convoy.backend.plugin;

/**
 * The ways to put a constant in an instruction.
 *
 * @param shortRanges the range of each bus's own field
 * @param general the constants that can be brought to every port
 */
public record Immediates(Range[] shortRanges, LongForm[] longForms, Range general, int wordBits) {
    /** Inclusive bounds. A constant is kept sign-extended, so a field may also hold it as an unsigned word. */
    public record Range(long min, long max) {
        public static final Range EMPTY = new Range(0, -1);

        static Range of(int bits, boolean signed, int wordBits) {
            if (bits == 0) {
                return EMPTY;
            }
            int used = Math.min(bits, wordBits);
            if (signed) {
                return new Range(-1L << (used - 1), ~(-1L << (used - 1)));
            }
            return used == Long.SIZE ? new Range(0, Long.MAX_VALUE) : new Range(0, ~(-1L << used));
        }

        /** Whether every word from {@code low} to {@code high} fits. */
        public boolean covers(long low, long high, int wordBits) {
            if (low >= min && high <= max) {
                return true;
            }
            long unsignedHigh = low < 0 && high >= 0 ? -1 : high;
            return wordBits < Long.SIZE && low < 0 && (unsignedHigh & ~(-1L << wordBits)) <= max;
        }
    }

    /** A template that writes one immediate unit and keeps {@code buses} from carrying moves. */
    public record LongForm(int bank, long buses, Range range) {}

    /** The buses whose own field holds every word from {@code low} to {@code high}. */
    public long shortBuses(long low, long high) {
        long buses = 0;
        for (int bus = 0; bus < shortRanges.length; bus++) {
            buses |= shortRanges[bus].covers(low, high, wordBits) ? 1L << bus : 0;
        }
        return buses;
    }

    public boolean canEncode(long low, long high) {
        return general.covers(low, high, wordBits);
    }

    /** The width of the widest unsigned number that can be encoded. */
    public int unsignedBits() {
        return Long.SIZE - Long.numberOfLeadingZeros(Math.max(general.max, 0));
    }
}

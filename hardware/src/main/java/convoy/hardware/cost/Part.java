package convoy.hardware.cost;

import java.util.Locale;

/** A module of the processor. Its flip-flops and DSP blocks are counted outright. */
public record Part(Kind kind, String name, Counts luts, int flipFlops, int dsps) {
    public enum Kind {
        FETCH,
        DECODER,
        INTERCONNECT,
        FUNCTION_UNIT,
        REGISTER_FILE,
        IMMEDIATE_UNIT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }
}

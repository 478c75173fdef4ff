package convoy.hardware.gates;

/**
 * What a signal passes between two registers.
 *
 * @param luts if the logic were mapped for the least depth
 * @param carryChains how often it enters one
 * @param carryBits how far it goes in them
 */
public record Path(int luts, int carryChains, int carryBits, int dsps) {
    public static final Path NONE = new Path(0, 0, 0, 0);

    Path plus(int moreLuts, int moreChains, int moreBits, int moreDsps) {
        return new Path(luts + moreLuts, carryChains + moreChains, carryBits + moreBits, dsps + moreDsps);
    }

    /** Roughly, in picoseconds; only for comparing paths. */
    int length() {
        return 600 * luts + 600 * carryChains + 28 * carryBits + 2800 * dsps;
    }
}

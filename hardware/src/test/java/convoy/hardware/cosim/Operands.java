package convoy.hardware.cosim;

import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Triples of operands: first every pair of corner values, then random ones that are apt to round, tie and cancel. */
final class Operands {
    private static final long[] CORNERS = LongStream.concat(
                    LongStream.of(
                            0, 1, 2, 3, 5, 16, 17, 31, 32, 33, 63, 64, 65, 128, -1, -2, Long.MIN_VALUE, Long.MAX_VALUE),
                    LongStream.concat(
                            // Zero, the ends of the subnormals, one, the limits of the integers, infinity and NaNs.
                            LongStream.of(
                                            0,
                                            1,
                                            0x7FFFFF,
                                            0x800000,
                                            0x3F000000,
                                            0x3F800000,
                                            0x3F800001,
                                            0x4F000000,
                                            0x4F800000,
                                            0x5F000000,
                                            0x7F7FFFFF,
                                            0x7F800000,
                                            0x7F800001,
                                            0x7FFFFFFF)
                                    .flatMap(single -> LongStream.of(single, single | 0x8000_0000L)),
                            LongStream.of(0, 0x3FF, 0x400, 0x3C00, 0x7800, 0x7BFF, 0x7C00, 0x7C01)
                                    .flatMap(half -> LongStream.of(half, half | 0x8000))))
            .distinct()
            .toArray();

    static final int PAIRS = CORNERS.length * CORNERS.length;

    private final SplittableRandom random = new SplittableRandom(1);

    long[] next(int row) {
        if (row < PAIRS) {
            // A prime stride lets a short table sample them evenly.
            int pair = row * 1009 % PAIRS;
            return new long[] {CORNERS[pair / CORNERS.length], CORNERS[pair % CORNERS.length], any()};
        }
        // A long table has every half in its first column.
        long first = row % 2 == 0 ? any() : (any() & ~0xFFFFL) | ((row / 2) & 0xFFFF);
        return new long[] {first, random.nextBoolean() ? any() : near(first), any()};
    }

    private long any() {
        long bits = random.nextLong();
        return switch (random.nextInt(7)) {
            case 0 -> CORNERS[random.nextInt(CORNERS.length)];
            case 1 -> bits >> random.nextInt(64);
            case 2 -> bits & random.nextLong() & random.nextLong();
            case 3 -> bits & (-1L << random.nextInt(24));
            case 4 -> bits & 0x80FF_FFFFL & ~((0xFFFFFFL << random.nextInt(25)) & 0xFFFFFFL);
            default -> bits;
        };
    }

    private long near(long value) {
        return switch (random.nextInt(4)) {
            case 0 -> (value ^ (random.nextLong() & 0x8000_8000L)) + random.nextInt(-3, 4);
            case 1 -> (value & 0x7F80_0000L) + ((long) random.nextInt(-27, 28) << 23) + (any() & 0x807F_FFFFL);
            // An exponent with which the product is about the least normal number, and one for the quotient.
            case 2 -> (((127L + random.nextInt(-26, 3)) << 23) - (value & 0x7F80_0000L)) | (any() & 0x7F_FFFF);
            default -> (((127L + random.nextInt(-3, 26)) << 23) + (value & 0x7F80_0000L)) | (any() & 0x7F_FFFF);
        };
    }
}

package convoy.common.cluster.message;

/**
 * Workers that can stand in for one another: they run the same compiler with the same memory for each task.
 *
 * @param lane a large pool is divided into lanes, numbered from 0, each with a queue of its own
 */
public record Pool(String build, int memoryMiB, int lane) {
    private static final int SHOWN_DIGITS = 16;

    public Pool {
        if (!build.matches("[A-Za-z0-9]{1,64}") || memoryMiB <= 0 || lane < 0) {
            throw new IllegalArgumentException("malformed pool");
        }
    }

    public Pool(String build, int memoryMiB) {
        this(build, memoryMiB, 0);
    }

    public Pool inLane(int other) {
        return new Pool(build, memoryMiB, other);
    }

    public static String abbreviate(String build) {
        return build.substring(0, Math.min(SHOWN_DIGITS, build.length()));
    }

    public String name() {
        return abbreviate(build) + "-" + memoryMiB + "m" + (lane == 0 ? "" : "-" + lane);
    }
}

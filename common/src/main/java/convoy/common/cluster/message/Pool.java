package convoy.common.cluster.message;

/** Workers that can stand in for one another: they run the same compiler with the same memory for each task. */
public record Pool(String build, int memoryMiB) {
    private static final int SHOWN_DIGITS = 16;

    public Pool {
        if (!build.matches("[A-Za-z0-9]{1,64}") || memoryMiB <= 0) {
            throw new IllegalArgumentException("malformed pool");
        }
    }

    public static String abbreviate(String build) {
        return build.substring(0, Math.min(SHOWN_DIGITS, build.length()));
    }

    public String name() {
        return abbreviate(build) + "-" + memoryMiB + "m";
    }
}

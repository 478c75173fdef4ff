package convoy.common.job;

/** How many bits the addresses of a program's instructions, and of its global data, may need. */
public record SizeClass(int codeBits, int dataBits) {
    /** For tasks in which addresses play no part. */
    public static final SizeClass NONE = new SizeClass(0, 0);
}

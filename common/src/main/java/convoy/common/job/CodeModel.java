package convoy.common.job;

/** How many bits the addresses of a program's instructions, and of its global data, may need. */
public record CodeModel(int codeBits, int dataBits) {
    /** For tasks in which addresses play no part. */
    public static final CodeModel NONE = new CodeModel(0, 0);
}

package convoy.common.job;

/** How many bits the addresses of a program's instructions, and of its global data, may need. */
public record SizeClass(int codeBits, int dataBits) {}

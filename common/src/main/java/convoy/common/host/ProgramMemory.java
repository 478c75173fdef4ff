package convoy.common.host;

/** The memory that a program's pointers lead to. An access that the program itself may not make throws. */
public interface ProgramMemory {
    /** The size of a {@code long} and of a pointer. */
    int wordBytes();

    /** Reads an unsigned number of so many bytes, in the machine's byte order. */
    long load(long address, int bytes);

    void store(long address, int bytes, long value);
}

package convoy.common.program;

/** The value of an immediate, as it reads after the bus or immediate unit has extended it. */
public sealed interface Constant {
    /** Negative only where the field sign-extends. */
    record Literal(long value) implements Constant {}

    /** A final address in the named space, which the program file marks for relocation. */
    record Address(long value, String space) implements Constant {}

    /**
     * In an object only: an address that reassembly fills in.
     *
     * <p>The address is {@code symbol + addend} modulo the word size. The code was scheduled on the promise that it
     * has at most {@code addressBits} bits. The field receives {@code fieldBits} of them, from bit {@code shift} up;
     * a machine whose immediates are too narrow builds an address from several such pieces.
     *
     * @param relative subtract the address of the instruction that lies {@code anchor} places after the one that holds
     *     the constant; the field receives the whole signed difference
     */
    record Reference(
            String symbol, long addend, int addressBits, int shift, int fieldBits, boolean relative, int anchor)
            implements Constant {

        public Reference(String symbol, long addend, int addressBits) {
            this(symbol, addend, addressBits, 0, addressBits, false, 0);
        }
    }
}

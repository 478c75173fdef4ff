package convoy.common.debug;

import java.util.List;

/**
 * The debug information of a linked program, apart from the lines that its moves carry.
 *
 * @param foreign the addresses of the program's procedures that were compiled without it; those of the library are not listed
 */
public record DebugInfo(List<LinkedUnit> units, List<Integer> foreign) {
    public static final DebugInfo NONE = new DebugInfo(List.of(), List.of());

    /** A symbol that is not listed was left out of the program. */
    public record LinkedUnit(DebugUnit unit, List<Code> code, List<Datum> data) {}

    public record Code(String symbol, int address) {}

    /** {@code exposed} says whether a pointer to it may exist anywhere in the program. */
    public record Datum(String symbol, String space, long address, long size, boolean exposed) {}

    public byte[] encode() {
        return DebugFormat.CODEC.encode(this);
    }

    /** No bytes stand for {@link #NONE}. */
    public static DebugInfo decode(byte[] bytes) {
        return bytes.length == 0 ? NONE : DebugFormat.CODEC.decode(bytes, DebugInfo.class);
    }
}

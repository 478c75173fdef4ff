package convoy.common.debug;

import java.util.List;

/** The debug information of one object. It names places by their symbols, so it holds wherever they are laid out. */
public record DebugUnit(Declarations declarations, List<DebugProcedure> procedures) {
    public byte[] encode() {
        return DebugFormat.CODEC.encode(this);
    }

    public static DebugUnit decode(byte[] bytes) {
        return DebugFormat.CODEC.decode(bytes, DebugUnit.class);
    }
}

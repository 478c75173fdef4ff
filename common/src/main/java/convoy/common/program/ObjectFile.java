package convoy.common.program;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The relocatable result of compiling one partition. A reference names a symbol of its own object if there is one,
 * otherwise another object's global symbol.
 *
 * @param debugInfo an encoded {@code DebugUnit}, or nothing
 */
public record ObjectFile(
        List<Procedure> procedures,
        List<Datum> data,
        List<Alias> aliases,
        Terminal.Register stackPointer,
        byte[] debugInfo) {

    public ObjectFile(
            List<Procedure> procedures, List<Datum> data, List<Alias> aliases, Terminal.Register stackPointer) {
        this(procedures, data, aliases, stackPointer, new byte[0]);
    }

    public enum Binding {
        LOCAL,
        GLOBAL,
        WEAK
    }

    /**
     * Jumps inside a procedure refer to its own name plus an instruction offset.
     *
     * @param probeMap an encoded {@code ProbeMap}, or nothing
     */
    public record Procedure(String name, Binding binding, List<Instruction> instructions, String probeMap) {
        public Procedure(String name, Binding binding, List<Instruction> instructions) {
            this(name, binding, instructions, "");
        }
    }

    /**
     * A variable or constant.
     *
     * @param space the machine's name for its address space
     * @param image its bytes, or null if all are zero and it has no pointers
     */
    public record Datum(
            String name,
            Binding binding,
            String space,
            long size,
            int alignment,
            byte @Nullable [] image,
            List<Pointer> pointers) {}

    /**
     * Reassembly writes {@code symbol + addend}, less the address of {@code minus} if there is one, to {@code size}
     * bytes at {@code offset}, in the machine's byte order.
     */
    public record Pointer(
            long offset,
            int size,
            String symbol,
            long addend,
            @Nullable String minus) {}

    public record Alias(String name, Binding binding, String target, long addend) {}
}

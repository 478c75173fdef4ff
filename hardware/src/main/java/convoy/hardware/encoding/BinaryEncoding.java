package convoy.hardware.encoding;

import convoy.common.machine.Bus;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A binary encoding map, as in OpenASIP's BEM files. Fields are listed from the most significant on. */
public record BinaryEncoding(List<PortTable> tables, List<Part> parts) {
    public int width() {
        return parts.stream().mapToInt(Part::width).sum();
    }

    /** What a move can name. */
    public enum Kind {
        IMMEDIATE("immediate"),
        SOCKET("socket"),
        BRIDGE("bridge"),
        NOP("no-operation");

        final String tag;

        Kind(String tag) {
            this.tag = tag;
        }
    }

    public enum PortKind {
        FUNCTION_UNIT("fu"),
        REGISTER_FILE("rf"),
        IMMEDIATE_UNIT("iu");

        final String prefix;

        PortKind(String prefix) {
            this.prefix = prefix;
        }
    }

    /** Tells apart the ports, operations and registers behind one socket. */
    public record PortTable(String name, int extraBits, List<PortCode> codes) {
        public int width() {
            return extraBits + widest(codes, each -> each.code.width() + each.indexWidth);
        }
    }

    /** One line of a table. The port is empty for a register file or an immediate unit. */
    public record PortCode(
            PortKind kind,
            String unit,
            String port,
            @Nullable String operation,
            Code code,
            int indexWidth) {}

    /** A field of the instruction. */
    public sealed interface Part {
        int width();
    }

    /** Says which template an instruction has. */
    public record TemplateTag(int extraBits, Map<String, Long> codes) implements Part {
        @Override
        public int width() {
            return extraBits + widest(codes.values(), Code::length);
        }
    }

    /** Numbers the register that a long immediate goes to. {@code units} names the immediate unit, by template. */
    public record RegisterIndex(int width, Map<String, String> units) implements Part {}

    public record ImmediateSlot(String name, int width) implements Part {}

    public record MoveSlot(String bus, List<SlotPart> parts) implements Part {
        @Override
        public int width() {
            return parts.stream().mapToInt(SlotPart::width).sum();
        }
    }

    /** A field of a move slot. */
    public sealed interface SlotPart {
        int width();
    }

    public record GuardField(int extraBits, Map<Bus.Condition, Long> codes) implements SlotPart {
        @Override
        public int width() {
            return extraBits + widest(codes.values(), Code::length);
        }
    }

    /** A source or a destination. */
    public record EndField(boolean isSource, int extraBits, boolean codeOnLeft, List<Entry> entries)
            implements SlotPart {
        @Override
        public int width() {
            return extraBits + widest(entries, each -> each.code.width() + each.payload());
        }
    }

    /** One choice of a source or destination. Only sockets and bridges have a name. */
    public record Entry(
            Kind kind, String name, Code code, @Nullable PortTable table, int immediateWidth) {
        int payload() {
            return table == null ? immediateWidth : table.width();
        }

        Entry with(Code assigned) {
            return new Entry(kind, name, assigned, table, immediateWidth);
        }
    }

    private static <T> int widest(Collection<T> choices, ToIntFunction<T> width) {
        int widest = 0;
        for (T choice : choices) {
            widest = Math.max(widest, width.applyAsInt(choice));
        }
        return widest;
    }
}

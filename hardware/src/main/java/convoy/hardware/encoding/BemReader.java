package convoy.hardware.encoding;

import convoy.common.io.XmlElement;
import convoy.common.io.XmlReader;
import convoy.common.machine.Bus;
import convoy.common.machine.Guard;
import convoy.hardware.encoding.BinaryEncoding.EndField;
import convoy.hardware.encoding.BinaryEncoding.Entry;
import convoy.hardware.encoding.BinaryEncoding.GuardField;
import convoy.hardware.encoding.BinaryEncoding.ImmediateSlot;
import convoy.hardware.encoding.BinaryEncoding.Kind;
import convoy.hardware.encoding.BinaryEncoding.MoveSlot;
import convoy.hardware.encoding.BinaryEncoding.Part;
import convoy.hardware.encoding.BinaryEncoding.PortCode;
import convoy.hardware.encoding.BinaryEncoding.PortKind;
import convoy.hardware.encoding.BinaryEncoding.PortTable;
import convoy.hardware.encoding.BinaryEncoding.RegisterIndex;
import convoy.hardware.encoding.BinaryEncoding.SlotPart;
import convoy.hardware.encoding.BinaryEncoding.TemplateTag;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Reads a BEM file. Whether it suits a machine shows when an {@link InstructionFormat} is made of the two. */
public final class BemReader {
    static final BigDecimal VERSION = new BigDecimal("1.5");
    private static final BigDecimal FIRST_WITH_EMPTY_ZERO = new BigDecimal("1.2");
    private static final int MAX_FIELD_BITS = 1 << 16;
    private static final int MAX_INSTRUCTION_BITS = 1 << 20;
    private static final int MAX_CODE_BITS = 63;

    private final Map<String, PortTable> tables = new LinkedHashMap<>();
    /** In old files the value 0 takes a bit, except in a register file's code. */
    private final boolean zeroTakesABit;

    private BemReader(boolean zeroTakesABit) {
        this.zeroTakesABit = zeroTakesABit;
    }

    public static BinaryEncoding read(String displayName, byte[] xml) {
        XmlElement root = XmlReader.read(displayName, xml, "adf-encoding");
        if (root.attributes().containsKey("required-version")
                && version(root.attribute("required-version")).compareTo(VERSION) > 0) {
            throw root.error("the file needs a reader newer than version " + VERSION);
        }
        if (!root.all("ota-format").isEmpty()) {
            throw root.error("this is a RISC-V encoding, which is not supported");
        }
        return new BemReader(version(root.attribute("version")).compareTo(FIRST_WITH_EMPTY_ZERO) < 0).encoding(root);
    }

    private static BigDecimal version(XmlElement attribute) {
        if (!attribute.text().matches("\\d{1,9}(\\.\\d{1,9})?")) {
            throw attribute.error(attribute.tag() + " must be a number, not " + attribute.quotedText());
        }
        return new BigDecimal(attribute.text());
    }

    private BinaryEncoding encoding(XmlElement root) {
        root.allowOnly("map-ports", "long-immediate-tag", "immediate-register-field", "slot", "immediate-slot");
        root.all("map-ports").forEach(table -> define(tables, name(table), table(table), table));
        TreeMap<Integer, Part> parts = new TreeMap<>();
        XmlElement tag = root.optional("long-immediate-tag");
        if (tag != null) {
            place(parts, tag, templateTag(tag));
        }
        root.all("immediate-register-field").forEach(field -> place(parts, field, registerIndex(field)));
        Map<String, XmlElement> slots = new HashMap<>();
        for (XmlElement slot : root.all("slot")) {
            define(slots, name(slot), slot, slot);
            place(parts, slot, moveSlot(slot));
        }
        for (XmlElement slot : root.all("immediate-slot")) {
            define(slots, name(slot), slot, slot);
            slot.allowOnly("pos", "width");
            place(parts, slot, new ImmediateSlot(name(slot), bits(slot.one("width"))));
        }
        if (parts.values().stream().mapToLong(Part::width).sum() > MAX_INSTRUCTION_BITS) {
            throw root.error("an instruction has more than " + MAX_INSTRUCTION_BITS + " bits");
        }
        return new BinaryEncoding(
                List.copyOf(tables.values()), List.copyOf(parts.descendingMap().values()));
    }

    private PortTable table(XmlElement table) {
        table.allowOnly("extra-bits", "fu-port-code", "rf-port-code", "iu-port-code");
        List<PortCode> codes = new ArrayList<>();
        for (PortKind kind : PortKind.values()) {
            for (XmlElement line : table.all(kind.prefix + "-port-code")) {
                line.allowOnly("encoding", "extra-bits");
                String unit = line.attribute(kind.prefix).text();
                boolean isPort = kind == PortKind.FUNCTION_UNIT;
                Code code = line.children().isEmpty() && !isPort
                        ? Code.NONE
                        : code(line.one("encoding"), line.one("extra-bits"), isPort && zeroTakesABit);
                String operation = line.attributes().containsKey("operation")
                        ? line.attribute("operation").text().toLowerCase(Locale.ROOT)
                        : null;
                codes.add(
                        isPort
                                ? new PortCode(kind, unit, name(line), operation, code, 0)
                                : new PortCode(kind, unit, "", null, code, bits(line.attribute("index-width"))));
            }
        }
        return new PortTable(name(table), bits(table.one("extra-bits")), codes);
    }

    private static TemplateTag templateTag(XmlElement tag) {
        tag.allowOnly("pos", "extra-bits", "map");
        Map<String, Long> codes = new LinkedHashMap<>();
        tag.all("map").forEach(map -> number(codes, name(map), map));
        return new TemplateTag(bits(tag.one("extra-bits")), codes);
    }

    private static RegisterIndex registerIndex(XmlElement field) {
        field.allowOnly("pos", "width", "instruction-template");
        Map<String, String> units = new LinkedHashMap<>();
        field.all("instruction-template")
                .forEach(each ->
                        define(units, name(each), each.one("reg-index-of").text(), each));
        return new RegisterIndex(bits(field.one("width")), units);
    }

    private MoveSlot moveSlot(XmlElement slot) {
        // A slot's own extra bits do not count in OpenASIP either.
        slot.allowOnly("pos", "extra-bits", "guard", "source", "destination");
        TreeMap<Integer, SlotPart> parts = new TreeMap<>();
        for (String tag : List.of("guard", "source", "destination")) {
            XmlElement field = slot.optional(tag);
            if (field != null) {
                place(parts, field, tag.equals("guard") ? guardField(field) : endField(field));
            }
        }
        return new MoveSlot(name(slot), List.copyOf(parts.descendingMap().values()));
    }

    private static GuardField guardField(XmlElement field) {
        field.allowOnly(
                "pos",
                "extra-bits",
                "reg-guard-code",
                "port-guard-code",
                "always-true-guard-code",
                "always-false-guard-code");
        Map<Bus.Condition, Long> codes = new LinkedHashMap<>();
        for (XmlElement line : field.all("reg-guard-code")) {
            Guard guard = new Guard.OfRegister(
                    line.attribute("rf").text(),
                    line.attribute("index").asInt(0, Integer.MAX_VALUE),
                    line.attribute("inv").asBoolean());
            number(codes, Bus.Condition.of(guard), line);
        }
        for (XmlElement line : field.all("port-guard-code")) {
            Guard guard = new Guard.OfPort(
                    line.attribute("fu").text(),
                    line.attribute("port").text(),
                    line.attribute("inv").asBoolean());
            number(codes, Bus.Condition.of(guard), line);
        }
        field.all("always-true-guard-code").forEach(line -> number(codes, Bus.Condition.ALWAYS, line));
        field.all("always-false-guard-code").forEach(line -> number(codes, Bus.Condition.NEVER, line));
        return new GuardField(bits(field.one("extra-bits")), codes);
    }

    private EndField endField(XmlElement field) {
        boolean isSource = field.tag().equals("source");
        if (isSource) {
            field.allowOnly("pos", "extra-bits", "id-pos", "immediate", "socket", "bridge", "no-operation");
        } else {
            field.allowOnly("pos", "extra-bits", "id-pos", "socket", "no-operation");
        }
        XmlElement side = field.one("id-pos");
        if (!side.text().equals("left") && !side.text().equals("right")) {
            throw side.error("id-pos must be left or right, not " + side.quotedText());
        }
        boolean left = side.text().equals("left");
        Map<String, Entry> entries = new LinkedHashMap<>();
        for (Kind kind : Kind.values()) {
            for (XmlElement line : field.all(kind.tag)) {
                Entry entry = entry(kind, line);
                if (entries.values().stream().anyMatch(other -> other.code().overlaps(entry.code(), left))) {
                    throw line.error("the code of this <" + kind.tag + "> cannot be told from an earlier one");
                }
                define(entries, kind.tag + entry.name(), entry, line);
            }
        }
        return new EndField(isSource, bits(field.one("extra-bits")), left, List.copyOf(entries.values()));
    }

    private Entry entry(Kind kind, XmlElement line) {
        line.allowOnly("map");
        XmlElement map = line.one("map");
        PortTable table = null;
        if (kind == Kind.SOCKET && map.attributes().containsKey("codes")) {
            table = tables.get(map.attribute("codes").text());
            if (table == null) {
                throw map.error("there is no <map-ports> named "
                        + map.attribute("codes").quotedText());
            }
        }
        return new Entry(
                kind,
                kind == Kind.SOCKET || kind == Kind.BRIDGE ? name(line) : "",
                code(map, map.attribute("extra-bits"), zeroTakesABit),
                table,
                kind == Kind.IMMEDIATE ? bits(line.attribute("width")) : 0);
    }

    private static Code code(XmlElement number, XmlElement extraBits, boolean zeroTakesABit) {
        long value = value(number);
        int length = Math.max(Code.length(value), zeroTakesABit ? 1 : 0);
        return new Code(value, length + extraBits.asInt(0, MAX_CODE_BITS - length));
    }

    private static <K> void number(Map<K, Long> codes, K key, XmlElement line) {
        if (codes.containsValue(value(line))) {
            throw line.error("the code " + line.text() + " is given twice");
        }
        define(codes, key, value(line), line);
    }

    private static <T> void place(Map<Integer, T> parts, XmlElement element, T part) {
        XmlElement position = element.one("pos");
        if (parts.put(position.asInt(0, Integer.MAX_VALUE), part) != null) {
            throw position.error("two fields have position " + position.text());
        }
    }

    private static <K, V> void define(Map<K, V> map, K key, V value, XmlElement element) {
        if (map.put(key, value) != null) {
            throw element.error("this <" + element.tag() + "> repeats an earlier one");
        }
    }

    private static String name(XmlElement element) {
        return element.attribute("name").text();
    }

    private static long value(XmlElement element) {
        return element.asLong(0, Long.MAX_VALUE);
    }

    private static int bits(XmlElement element) {
        return element.asInt(0, MAX_FIELD_BITS);
    }
}

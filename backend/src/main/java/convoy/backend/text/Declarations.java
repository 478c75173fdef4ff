package convoy.backend.text;

import convoy.backend.mir.FrameSlot;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.InlineAssembly;
import convoy.backend.mir.Label;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.machine.Machine;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the lines before a function's first block, and the constants that refer to them. */
final class Declarations {
    private static final Pattern ADDRESS = Pattern.compile("(label\\((-?\\d+)\\)|[@a-z][^+-]*)([+-]\\d+)?");

    private final MirFunction function;
    private final Machine machine;
    private final Map<String, Node> addresses = new HashMap<>();
    private final Map<String, InlineAssembly> assemblies = new HashMap<>();
    private @Nullable InlineAssembly latest;

    Declarations(MirFunction function, Machine machine) {
        this.function = function;
        this.machine = machine;
    }

    void read(Statement line) {
        Attributes in = line.attributes();
        switch (line.head()) {
            case "symbol" -> {
                GlobalSymbol symbol = new GlobalSymbol(
                        symbolName(line.onlyOperand().replaceFirst("#\\d+$", "")),
                        in.takeFlag("code"),
                        in.take("size", Long::parseLong, 0L),
                        in.takeInt("align", 1));
                define(addresses, line.onlyOperand(), function.constant(Op.SYMBOL, 0, symbol));
            }
            case "stack" ->
                define(addresses, line.onlyOperand(), function.constant(Op.FRAME, 0, slot(line.onlyOperand(), in)));
            case "table" ->
                function.jumpTables.add(
                        new MirFunction.JumpTable(symbolName(line.onlyOperand()), in.takeList("labels", this::label)));
            case "assembly" -> {
                latest = InlineAssemblyText.declare(in);
                define(assemblies, line.onlyOperand(), latest);
            }
            case "move", "immediate" -> {
                if (latest == null) {
                    throw new IllegalArgumentException("a move must follow the declaration of its assembly");
                }
                InlineAssemblyText.add(line, latest, machine);
            }
            default ->
                throw new IllegalArgumentException(
                        "'" + line.head() + "' is no declaration, and code must follow a block's name");
        }
    }

    private FrameSlot slot(String name, Attributes in) {
        if (name.equals("incoming")) {
            return FrameSlot.INCOMING;
        }
        if (!name.matches("slot\\d+")) {
            throw new IllegalArgumentException("a stack object is named incoming, slot0, slot1 and so on");
        }
        FrameSlot slot = new FrameSlot(
                Integer.parseInt(name.substring("slot".length())),
                in.take("size", Long::parseLong, 0L),
                in.takeInt("align", 1));
        function.adopt(slot, in.takeFlag("scratch"));
        return slot;
    }

    static String symbolName(String word) {
        if (!word.startsWith("@")) {
            throw new IllegalArgumentException("the name '" + word + "' needs an @ in front");
        }
        return Escapes.unescape(word.substring(1));
    }

    Label label(String number) {
        return function.adopt(new Label(Integer.parseInt(number)));
    }

    InlineAssembly assembly(String name) {
        return find(assemblies, name);
    }

    /** A number, or an address with an optional offset. */
    Node constant(String word) {
        Matcher address = ADDRESS.matcher(word);
        if (!address.matches()) {
            long value = word.startsWith("0x") ? Long.parseUnsignedLong(word.substring(2), 16) : Long.parseLong(word);
            if (value != function.word.wrap(value) && value != function.word.unsigned(value)) {
                throw new IllegalArgumentException(word + " does not fit the machine's word");
            }
            return function.number(value);
        }
        long offset = address.group(3) == null ? 0 : Long.parseLong(address.group(3));
        if (address.group(2) != null) {
            return function.constant(Op.LABEL, offset, label(address.group(2)));
        }
        Node base = find(addresses, address.group(1));
        return function.constant(base.op, offset, base.detail());
    }

    static <T> void define(Map<String, T> names, String name, T value) {
        if (names.putIfAbsent(name, value) != null) {
            throw new IllegalArgumentException("'" + name + "' is defined twice");
        }
    }

    static <T> T find(Map<String, T> names, String name) {
        T value = names.get(name);
        if (value == null) {
            throw new IllegalArgumentException("'" + name + "' is not defined");
        }
        return value;
    }
}

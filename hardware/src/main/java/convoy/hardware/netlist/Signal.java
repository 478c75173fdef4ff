package convoy.hardware.netlist;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some bits of a netlist's wires, or constants. Cutting, joining and extending them is only wiring. */
public final class Signal {
    public static final Signal LOW = constant(1, 0);
    public static final Signal HIGH = constant(1, 1);

    /** Without a node, the index is the value. */
    private record Bit(@Nullable Node node, int index) {}

    /** The least significant first. */
    private final List<Bit> bits;

    private Signal(List<Bit> bits) {
        this.bits = bits;
    }

    static Signal of(Node node) {
        return new Signal(
                IntStream.range(0, node.width).mapToObj(i -> new Bit(node, i)).toList());
    }

    public static Signal constant(int width, long value) {
        return new Signal(IntStream.range(0, width)
                .mapToObj(i -> new Bit(null, (int) (value >> Math.min(i, 63)) & 1))
                .toList());
    }

    public static Signal zero(int width) {
        return constant(width, 0);
    }

    public static Signal of(boolean value) {
        return value ? HIGH : LOW;
    }

    /** The most significant first, as in Verilog. */
    public static Signal join(Signal... parts) {
        return join(List.of(parts));
    }

    public static Signal join(List<Signal> parts) {
        List<Bit> all = new ArrayList<>();
        for (int i = parts.size() - 1; i >= 0; i--) {
            all.addAll(parts.get(i).bits);
        }
        return new Signal(all);
    }

    public int width() {
        return bits.size();
    }

    /** Bits past the top are zeros. */
    public Signal bits(int high, int low) {
        List<Bit> range = new ArrayList<>();
        for (int i = low; i <= high; i++) {
            range.add(i < bits.size() ? bits.get(i) : new Bit(null, 0));
        }
        return new Signal(range);
    }

    public Signal bit(int index) {
        return bits(index, index);
    }

    public Signal top() {
        return bit(width() - 1);
    }

    /** Cut, or extended with zeros. */
    public Signal resize(int width) {
        return bits(width - 1, 0);
    }

    /** Cut, or extended with its top bit. */
    public Signal signExtend(int width) {
        return width <= width() ? resize(width) : join(top().repeat(width - width()), this);
    }

    public Signal extend(int width, boolean signed) {
        return signed ? signExtend(width) : resize(width);
    }

    public Signal repeat(int times) {
        return join(Collections.nCopies(times, this));
    }

    public Signal shiftLeft(int count) {
        return join(this, zero(count)).resize(width());
    }

    /** The groups of so many bits in reverse order. */
    public Signal reverse(int group) {
        return join(IntStream.range(0, width() / group)
                .mapToObj(i -> bits(group * i + group - 1, group * i))
                .toList());
    }

    public boolean isConstant() {
        return bits.stream().allMatch(bit -> bit.node == null);
    }

    public boolean isZero() {
        return equals(zero(width()));
    }

    /** Its width without the zeros on top, but at least 1. */
    public int significantWidth() {
        int width = width();
        while (width > 1 && bit(width - 1).isZero()) {
            width--;
        }
        return width;
    }

    /** The low 64 bits of a constant. */
    public long value() {
        return number(0, width()).longValue();
    }

    /** The same bits, with every placeholder replaced by what it came to stand for. */
    Signal resolved() {
        for (Bit bit : bits) {
            if (bit.node != null && bit.node.alias != null) {
                return new Signal(bits.stream().map(Signal::resolve).toList());
            }
        }
        return this;
    }

    private static Bit resolve(Bit bit) {
        Signal alias = bit.node == null ? null : bit.node.alias;
        return alias == null ? bit : resolve(alias.bits.get(bit.index));
    }

    /** The nodes that have a bit in any of them, each once. */
    static List<Node> nodes(List<Signal> signals) {
        Set<Node> nodes = new LinkedHashSet<>();
        Node last = null;
        for (Signal signal : signals) {
            for (Bit bit : signal.bits) {
                if (bit.node != null && !bit.node.equals(last)) {
                    last = bit.node;
                    nodes.add(last);
                }
            }
        }
        return List.copyOf(nodes);
    }

    /** Notes that a stage reads these bits. */
    void markRead(int stage) {
        for (Bit bit : bits) {
            if (bit.node != null) {
                bit.node.markRead(stage, bit.index);
            }
        }
    }

    /** As bits of a gate graph, given those of each node. */
    int[] gates(Function<Node, int[]> ofNode) {
        int[] gates = new int[width()];
        Arrays.setAll(gates, i -> {
            Bit bit = bits.get(i);
            return bit.node == null ? bit.index : ofNode.apply(bit.node)[bit.index];
        });
        return gates;
    }

    /** As a Verilog expression, given the copy of each node that is meant. */
    String text(Function<Node, Node.Copy> copies) {
        List<String> parts = new ArrayList<>();
        for (int end = bits.size(); end > 0; ) {
            Bit first = bits.get(end - 1);
            int repeats = run(end, 0);
            int length;
            if (first.node == null) {
                length = constantRun(end);
                parts.add(length
                        + (length == 1 ? "'b" : "'h")
                        + number(end - length, end).toString(16));
            } else if (repeats > 2) {
                // The last of them may be the top of a range, as in a sign extension.
                length = run(end - repeats + 1, 1) > 1 ? repeats - 1 : repeats;
                parts.add("{" + length + "{" + copies.apply(first.node).text(first.index, first.index) + "}}");
            } else {
                length = run(end, 1);
                parts.add(copies.apply(first.node).text(first.index, first.index - length + 1));
            }
            end -= length;
        }
        return parts.size() == 1 ? parts.get(0) : "{" + String.join(", ", parts) + "}";
    }

    /** How many bits, from the one below {@code end} down, belong to one node and have indices that fall by the step. */
    private int run(int end, int step) {
        Bit first = bits.get(end - 1);
        int length = 1;
        while (length < end && bits.get(end - 1 - length).equals(new Bit(first.node, first.index - step * length))) {
            length++;
        }
        return length;
    }

    private int constantRun(int end) {
        int start = end;
        while (start > 0 && bits.get(start - 1).node == null) {
            start--;
        }
        return end - start;
    }

    private BigInteger number(int start, int end) {
        BigInteger value = BigInteger.ZERO;
        for (int i = start; i < end; i++) {
            value = bits.get(i).index == 1 ? value.setBit(i - start) : value;
        }
        return value;
    }

    static String select(int high, int low) {
        return "[" + high + (high == low ? "" : ":" + low) + "]";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Signal signal && bits.equals(signal.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }

    @Override
    public String toString() {
        return text(node -> new Node.Copy(node.name, node.width - 1, 0));
    }
}

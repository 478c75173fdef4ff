package convoy.hardware.netlist;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lists the bits that a module never reads, such as a carry or the top of an address, in one wire. A linter takes that
 * as intended, bit by bit, and still warns of any other.
 */
final class UnusedBits {
    private static final Pattern DECLARATION =
            Pattern.compile("(?m)^ *(input +|output +)?(?:wire|reg) +(?:\\[(\\d+):(\\d+)] +)?(\\w+)( \\[)?");
    private static final Pattern NOT_READ = Pattern.compile("//.*|\\bassign \\w+|\\.\\w+|\\b\\w+ <= ");
    private static final Pattern CONNECTION = Pattern.compile("\\.\\w+\\((\\w+)\\)");
    private static final Pattern READ = Pattern.compile("(?<![\\w'])([A-Za-z]\\w*)(?:\\[(\\d+)(?::(\\d+))?])?");

    private UnusedBits() {}

    static String list(String module, Set<String> driven, String wire) {
        Map<String, BitSet> declared = new LinkedHashMap<>();
        Map<String, BitSet> unread = new LinkedHashMap<>();
        String body = DECLARATION.matcher(module).replaceAll(match -> {
            boolean isOutput = match.group(1) != null && match.group(1).startsWith("output");
            if (!isOutput && match.group(5) == null) {
                declared.put(match.group(4), range(match.group(2), match.group(3)));
                unread.put(match.group(4), range(match.group(2), match.group(3)));
            }
            return "";
        });
        body = CONNECTION.matcher(body).replaceAll(match -> driven.contains(match.group(1)) ? "" : "$0");
        Matcher read = READ.matcher(NOT_READ.matcher(body).replaceAll(""));
        while (read.find()) {
            BitSet bits = unread.get(read.group(1));
            if (bits != null) {
                bits.andNot(
                        read.group(2) == null ? bits : range(read.group(2), read.group(read.group(3) == null ? 2 : 3)));
            }
        }
        List<String> parts = new ArrayList<>();
        unread.forEach((name, bits) -> {
            if (bits.equals(declared.get(name))) {
                parts.add(name);
                return;
            }
            for (int low = bits.nextSetBit(0); low >= 0; low = bits.nextSetBit(bits.nextClearBit(low))) {
                parts.add(name + Signal.select(bits.nextClearBit(low) - 1, low));
            }
        });
        if (parts.isEmpty()) {
            return module;
        }
        int end = module.lastIndexOf("endmodule");
        return module.substring(0, end) + "\n  wire " + wire + " = &{1'b0, " + String.join(", ", parts) + "};\n"
                + module.substring(end);
    }

    private static BitSet range(@Nullable String high, String low) {
        BitSet bits = new BitSet();
        bits.set(high == null ? 0 : Integer.parseInt(low), high == null ? 1 : Integer.parseInt(high) + 1);
        return bits;
    }
}

package convoy.hardware.encoding;

import convoy.hardware.encoding.InstructionFormat.Choice;
import convoy.hardware.encoding.InstructionFormat.Kind;
import convoy.hardware.encoding.InstructionFormat.Slot;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds sockets behind which two ports answer to the same bits. */
public final class Ambiguities {
    private Ambiguities() {}

    /** One sentence for each such socket. */
    public static List<String> of(InstructionFormat format) {
        Map<String, String> bySocket = new LinkedHashMap<>();
        for (Slot slot : format.slots()) {
            for (List<Choice> choices : List.of(slot.sources(), slot.destinations())) {
                for (int i = 0; i < choices.size(); i++) {
                    Choice second = choices.get(i);
                    for (Choice first : choices.subList(0, i)) {
                        if (first.socket().equals(second.socket()) && collide(first, second)) {
                            bySocket.putIfAbsent(
                                    first.socket(),
                                    "at socket '" + first.socket() + "', the same bits can mean " + name(first)
                                            + " and " + name(second));
                        }
                    }
                }
            }
        }
        return List.copyOf(bySocket.values());
    }

    private static boolean collide(Choice first, Choice second) {
        if (first.kind() != Kind.UNIT_PORT
                && first.kind() == second.kind()
                && first.unit().equals(second.unit())) {
            // Either port of one register file does the same.
            return false;
        }
        BitSet word = new BitSet();
        first.code().forEach(match -> match.write(word));
        second.code().forEach(match -> match.write(word));
        return first.code().stream().allMatch(match -> match.holds(word));
    }

    private static String name(Choice choice) {
        return choice.kind() != Kind.UNIT_PORT
                ? "a register of " + choice.unit()
                : choice.unit() + "." + choice.port() + (choice.operation() == null ? "" : "." + choice.operation());
    }
}

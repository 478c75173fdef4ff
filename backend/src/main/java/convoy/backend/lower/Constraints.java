package convoy.backend.lower;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The constraints of an {@code asm} statement, in LLVM's spelling.
 *
 * @param operands the outputs', then the inputs'
 */
public record Constraints(List<String> operands, boolean clobbersMemory) {
    static Constraints parse(String text) {
        List<String> all = List.of(text.split(",", -1));
        return new Constraints(
                all.stream()
                        .filter(each -> !each.isEmpty() && !each.startsWith("~"))
                        .toList(),
                all.contains("~{memory}"));
    }

    /** Those of a statement that takes a value in each of the registers, and gives it back there. */
    static Constraints through(List<String> registers) {
        return new Constraints(
                Stream.concat(
                                registers.stream().map(name -> "={" + name + "}"),
                                IntStream.range(0, registers.size()).mapToObj(Integer::toString))
                        .toList(),
                false);
    }

    List<String> outputs() {
        return operands.stream().filter(each -> each.startsWith("=")).toList();
    }

    List<String> inputs() {
        return operands.subList(outputs().size(), operands.size());
    }

    boolean namesRegisters() {
        return operands.stream().anyMatch(each -> register(each) != null);
    }

    /** The register that a constraint names, itself or through the output that it is tied to. */
    @Nullable
    String register(String constraint) {
        String own = isTied(constraint) ? operands.get(Integer.parseInt(constraint)) : constraint;
        return own.endsWith("}") ? own.substring(own.indexOf('{') + 1, own.length() - 1) : null;
    }

    static boolean isTied(String constraint) {
        return constraint.matches("\\d+");
    }

    public static boolean isImmediate(String constraint) {
        return !constraint.matches(".*[r\\d{].*");
    }
}

package convoy.common.operation;

import java.util.List;

/** An operation's definition as data flow. Each step uses only earlier steps. */
public record Dag(List<Step> steps, List<Argument> outputs) {
    public record Step(String operation, List<Argument> inputs) {}

    public sealed interface Argument {}

    /** An input of the defined operation, counted from 0. */
    public record Input(int index) implements Argument {}

    public record Literal(long value) implements Argument {}

    /** An output of an earlier step; both count from 0. */
    public record Result(int step, int output) implements Argument {}
}

package convoy.explore.design;

import java.util.function.UnaryOperator;

/**
 * A change that a profile suggests. It names the parts that it touches, so it can also be made to a related machine,
 * and throws a {@code ConvoyException} if that has lost them.
 *
 * @param description tells it from all others
 * @param promise a guess at the share of the cycles that it saves, negative for a change that saves something else
 */
record Mutation(Kind kind, String description, double promise, UnaryOperator<Sketch> edit) {
    /** Each has a share of the draws, however many mutations are of it. */
    enum Kind {
        NEW_OPERATION(3),
        CONTROL(1),
        LATENCY(1.5),
        CLOCK(1),
        MORE_UNITS(1.5),
        FEWER_UNITS(1.5),
        PLACEMENT(1.5),
        REGISTERS(1.5),
        BUSES(1),
        CONNECTIONS(2),
        ENCODING(0.5);

        final double share;

        Kind(double share) {
            this.share = share;
        }
    }
}

package convoy.common.machine;

/** A one-bit condition on a move. */
public sealed interface Guard {
    boolean inverted();

    record OfRegister(String file, int index, boolean inverted) implements Guard {}

    record OfPort(String unit, String port, boolean inverted) implements Guard {}
}

package convoy.common.machine;

import java.util.List;

/** Joins ports to buses. An input socket carries values from its buses to a port; an output socket the reverse. */
public record Socket(String name, Direction direction, List<String> buses) {
    public enum Direction {
        INPUT,
        OUTPUT,
        UNCONNECTED
    }
}

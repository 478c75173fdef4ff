package convoy.common.machine;

import java.util.Collections;
import java.util.List;

/**
 * Joins ports to buses. An input socket carries values from its buses to a port; an output socket the reverse.
 *
 * @param segments for each bus, the position of the first of its segments that the socket is on. Only the encoding cares
 */
public record Socket(String name, Direction direction, List<String> buses, List<Integer> segments) {
    public Socket(String name, Direction direction, List<String> buses) {
        this(name, direction, buses, Collections.nCopies(buses.size(), 0));
    }

    /** The socket must be on the bus. */
    public int segmentOn(String bus) {
        return segments.get(buses.indexOf(bus));
    }

    public enum Direction {
        INPUT,
        OUTPUT,
        UNCONNECTED
    }
}

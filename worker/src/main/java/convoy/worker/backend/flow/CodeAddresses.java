package convoy.worker.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.worker.backend.allocate.Region;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Addresses inside the function that is being compiled. Until it is laid out, constants name them by number. */
public final class CodeAddresses {
    /** The symbol of a reference whose addend is such a number. */
    public static final String SYMBOL = "";

    /** So many instructions into a region. */
    public record Place(Region region, int offset) {}

    private final List<Place> places = new ArrayList<>();

    private final Map<Integer, Place> jumps = new HashMap<>();

    public int add(Region region) {
        places.add(new Place(region, 0));
        return places.size() - 1;
    }

    public Place get(int number) {
        return places.get(number);
    }

    public void set(int number, Place place) {
        places.set(number, place);
    }

    /** Where the jump to an address is, which a relative jump needs to know. */
    public Place jumpTo(int number) {
        return requireNonNull(jumps.get(number));
    }

    public void setJump(int number, Place place) {
        jumps.put(number, place);
    }
}

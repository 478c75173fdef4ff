package convoy.worker.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.worker.backend.allocate.Region;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Addresses inside the function that is being compiled. Until it is laid out, constants name them by number. */
public final class CodeAddresses {
    /** The symbol of a reference whose addend is such a number. */
    public static final String SYMBOL = "";

    /** So many instructions into a region. */
    public record Place(Region region, int offset) {}

    private final List<Place> places = new ArrayList<>();

    private final Map<Integer, Place> jumps = new HashMap<>();
    private final Set<Integer> lengths = new HashSet<>();
    private final Map<Region, Integer> loopLengths = new HashMap<>();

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

    /** A number that stands not for an address, but for the length of a region's hardware loop. */
    int addLength(Region region) {
        lengths.add(places.size());
        return add(region);
    }

    public void setLoopLength(Region region, int length) {
        loopLengths.put(region, length);
    }

    /** The length that a number stands for, if it stands for one. */
    public Optional<Integer> loopLength(int number) {
        return lengths.contains(number)
                ? Optional.of(requireNonNull(loopLengths.get(get(number).region())))
                : Optional.empty();
    }
}

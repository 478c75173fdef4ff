package convoy.backend.flow;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.Superblock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Addresses inside the function that is being compiled. Until it is laid out, constants name them by number. */
public final class CodeAddresses {
    /** The symbol of a reference whose addend is such a number. */
    public static final String SYMBOL = "";

    /** So many instructions into a superblock. */
    public record Place(Superblock superblock, int offset) {}

    private final List<Place> places = new ArrayList<>();

    private final Map<Integer, Place> jumps = new HashMap<>();
    private final Set<Integer> lengths = new HashSet<>();
    private final Map<Superblock, Integer> loopLengths = new HashMap<>();

    public int add(Superblock superblock) {
        places.add(new Place(superblock, 0));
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

    /** Empty if no such jump was noted, as for a pipelined loop's, whose copies have numbers of their own. */
    public Optional<Place> findJumpTo(int number) {
        return Optional.ofNullable(jumps.get(number));
    }

    /** The jumps from a superblock to places in itself, but for those with the given numbers. */
    public Stream<Place> jumpsWithin(Superblock superblock, Collection<Integer> but) {
        return IntStream.range(0, places.size())
                .filter(number -> get(number).superblock() == superblock && !but.contains(number))
                .mapToObj(this::findJumpTo)
                .flatMap(Optional::stream)
                .filter(jump -> jump.superblock() == superblock);
    }

    public void setJump(int number, Place place) {
        jumps.put(number, place);
    }

    /** A number that stands not for an address, but for the length of a superblock's hardware loop. */
    int addLength(Superblock superblock) {
        lengths.add(places.size());
        return add(superblock);
    }

    public void setLoopLength(Superblock superblock, int length) {
        loopLengths.put(superblock, length);
    }

    public int loopLength(Superblock superblock) {
        return requireNonNull(loopLengths.get(superblock));
    }

    /** The length that a number stands for, if it stands for one. */
    public Optional<Integer> loopLength(int number) {
        return lengths.contains(number) ? Optional.of(loopLength(get(number).superblock())) : Optional.empty();
    }
}

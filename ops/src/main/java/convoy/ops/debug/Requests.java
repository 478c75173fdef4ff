package convoy.ops.debug;

import convoy.common.ConvoyException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of an editor's requests, any of which may be missing or out of range. */
final class Requests {
    private Requests() {}

    /** A request that lacks something is refused by its name. */
    static <T> T required(@Nullable T argument, String name) {
        if (argument == null) {
            throw new ConvoyException("the request lacks its " + name);
        }
        return argument;
    }

    static <T> T arguments(@Nullable T request) {
        return required(request, "arguments");
    }

    static <T> Stream<T> breakpoints(T @Nullable [] items) {
        return items == null ? Stream.of() : Stream.of(items).map(item -> required(item, "breakpoint"));
    }

    static long address(@Nullable String reference, @Nullable Integer offset) {
        return Addresses.number(required(reference, "address")) + Objects.requireNonNullElse(offset, 0);
    }

    static int limited(int count, int most, String what) {
        if (count < 0 || count > most) {
            throw new ConvoyException("a request may ask for 0 to " + most + " " + what);
        }
        return count;
    }
}

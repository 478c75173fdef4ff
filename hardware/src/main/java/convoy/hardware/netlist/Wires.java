package convoy.hardware.netlist;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;

/** Signals by name, in the order of their arrival: the inputs or outputs of a piece of logic. */
public final class Wires {
    private final Map<String, Signal> signals = new LinkedHashMap<>();

    public static Wires of(String name, Signal signal) {
        return new Wires().with(name, signal);
    }

    /** Adds or replaces one. */
    public Wires with(String name, Signal signal) {
        signals.put(name, signal);
        return this;
    }

    public Signal get(String name) {
        return requireNonNull(signals.get(name), name);
    }

    public Map<String, Signal> all() {
        return signals;
    }
}

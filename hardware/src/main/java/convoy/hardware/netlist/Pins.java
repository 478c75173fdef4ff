package convoy.hardware.netlist;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The ports and the scope of a module that is being written. */
public final class Pins {
    private final Identifiers identifiers = new Identifiers();
    private final List<Pin> pins = new ArrayList<>();

    /** Starts with {@code clk}, {@code reset} and {@code run}, the last joined to the given net. */
    public static Pins clocked(Net enable) {
        Pins pins = new Pins();
        pins.input("clk", Net.CLOCK);
        pins.input("reset", Net.RESET);
        pins.input("run", enable);
        return pins;
    }

    public Identifiers identifiers() {
        return identifiers;
    }

    public String input(String name, Net net) {
        return add(new Pin(identifiers.fresh(name), false, net));
    }

    public String output(String name, Net net) {
        return add(new Pin(identifiers.fresh(name), true, net));
    }

    public List<Pin> list() {
        return List.copyOf(pins);
    }

    private String add(Pin pin) {
        pins.add(pin);
        return pin.name();
    }

    public VerilogModule module(String name, String template, Map<String, ?> model) {
        return module(name, template, model, Set.of());
    }

    /**
     * Fills a template, which also gets the {@code name} and the {@code pins}.
     *
     * @param driven the wires that an instance in the module drives
     */
    public VerilogModule module(String name, String template, Map<String, ?> model, Set<String> driven) {
        Map<String, Object> all = new HashMap<>(model);
        all.put("name", name);
        all.put("pins", pins);
        String text = UnusedBits.list(Templates.fill(template, all), driven, identifiers.fresh("unused"));
        return new VerilogModule(name, list(), LineBreaks.insert(text));
    }
}

package convoy.hardware.netlist;

/** A port of a module, and the net that its one instance joins it to. */
public record Pin(String name, boolean output, Net net) {}

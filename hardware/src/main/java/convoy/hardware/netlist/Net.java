package convoy.hardware.netlist;

/** A wire between modules. */
public record Net(String name, int width) {
    public static final Net CLOCK = new Net("clk", 1);
    public static final Net RESET = new Net("reset", 1);

    /** High in the cycles that execute an instruction. In all others every unit keeps its state. */
    public static final Net RUN = new Net("run", 1);
}

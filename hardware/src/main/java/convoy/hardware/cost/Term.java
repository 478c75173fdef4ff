package convoy.hardware.cost;

/** A thing that the model counts. Its nominal weight, in LUTs or nanoseconds, is where the fit starts. */
public enum Term {
    /** A LUT of a unit's logic, when that is mapped for area, and for depth. Yosys lies between the two. */
    FEWEST_LUT(0.5),
    SHALLOW_LUT(0.5),
    CARRY_LUT(0.5),
    /** A LUT that is a memory or a shift register. These are counted exactly. */
    STORAGE_LUT(1),

    /** For each bit of a multiplexer: a LUT of a tree that chooses among four at a time, and an input past the second. */
    BUS_MUX_LUT(1),
    BUS_MUX_INPUT(0.05),
    SOCKET_MUX_LUT(1),
    SOCKET_MUX_INPUT(0.05),

    DECODED_SOURCE(1),
    DECODED_DESTINATION(1),
    DECODED_GUARD(0.5),
    /** A bit of a register's index, an opcode or a long immediate, for each place that it can come from. */
    OPERAND_INPUT(0.4),
    SELECT_BIT(1),

    READ_MUX_LUT(1),
    READ_MUX_INPUT(0.05),
    WRITE_MUX_LUT(1),
    /** The table of the bank that has each register's value: a register for a write port, and a bit for a read port. */
    TABLE_WRITE(1),
    TABLE_READ(0.4),
    FILE_PORT(1),

    ADDRESS_BIT(1),
    LOOP_BIT(2),

    /** From the clock's edge to a flip-flop's output, and the setup time at the path's end. */
    CLOCK_DELAY(0.3),
    RAM_DELAY(0.9),
    FILE_LEVEL_DELAY(0.55),
    /** A level of LUTs in the interconnect, and a doubling of a multiplexer's inputs. */
    MUX_LEVEL_DELAY(0.4),
    MUX_DOUBLING_DELAY(0.1),
    DECODER_LEVEL_DELAY(0.55),
    UNIT_LEVEL_DELAY(0.6),
    CARRY_CHAIN_DELAY(0.6),
    CARRY_BIT_DELAY(0.028),
    DSP_DELAY(2.8);

    private final double nominal;

    Term(double nominal) {
        this.nominal = nominal;
    }

    public double nominal() {
        return nominal;
    }
}

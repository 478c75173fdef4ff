package convoy.explore.machine;

import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.operation.OperationSet;
import convoy.hardware.cost.HardwareCost;

/**
 * What a machine spends on hardware: an estimate for an FPGA, and plain counts.
 *
 * @param ports those of units and register files together
 * @param registers those that hold a word
 */
public record Cost(HardwareCost hardware, int connections, int buses, int ports, int units, int registers) {
    public static Cost of(Machine machine, OperationSet operations) {
        return new Cost(
                HardwareCost.of(machine, operations),
                Connection.allOf(machine).size(),
                machine.buses().size(),
                Ports.all(machine).size(),
                machine.functionUnits().size(),
                registers(machine));
    }

    /** How many hold a word. */
    public static int registers(Machine machine) {
        return machine.registerFiles().stream()
                .filter(file -> file.width() >= machine.wordBits())
                .mapToInt(RegisterFile::size)
                .sum();
    }

    public int luts() {
        return hardware.luts();
    }

    /** Without compression. */
    public int instructionBits() {
        return hardware.instructionBits();
    }

    /** The instruction memory that a program of so many instructions fills. */
    public long memoryBits(int instructions) {
        return (long) instructions * instructionBits();
    }

    /** The run time if the clock's period is the critical path. */
    public long nanoseconds(long cycles) {
        return Math.round(cycles * hardware.delay());
    }
}

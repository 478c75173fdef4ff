package convoy.explore.machine;

import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.hardware.encoding.DefaultEncoding;

/**
 * What a machine spends on hardware, in counts that need no synthesis.
 *
 * @param instructionBits an uncompressed instruction's width
 * @param ports those of units and register files together
 * @param registers those that hold a word
 */
public record Cost(int instructionBits, int connections, int buses, int ports, int units, int registers) {
    public static Cost of(Machine machine) {
        return new Cost(
                DefaultEncoding.of(machine).width(),
                Connection.allOf(machine).size(),
                machine.buses().size(),
                Ports.all(machine).size(),
                machine.functionUnits().size(),
                machine.registerFiles().stream()
                        .filter(file -> file.width() >= machine.wordBits())
                        .mapToInt(RegisterFile::size)
                        .sum());
    }
}

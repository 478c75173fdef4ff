package convoy.explore.machine;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.backend.MachineCheck;
import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import java.nio.file.Path;
import java.util.List;

/** The example machines, and the check that an edit of one must pass. */
public final class Examples {
    public static final Machine DSP = named("dsp");
    public static final Machine WIDE = named("wide");

    private Examples() {}

    public static Machine named(String name) {
        return AdfReader.read(Path.of(System.getProperty("convoy.root"), "examples/machines", name + ".adf"));
    }

    /** Reading the file checks every reference between the parts. */
    public static Machine sound(Machine machine) {
        Machine read = AdfReader.read("edited.adf", AdfWriter.write(machine));
        assertThat(read).isEqualTo(machine);
        assertThat(MachineCheck.problems(read, OperationSet.BASE)).isEmpty();
        return read;
    }

    static List<String> busesOf(Machine machine, String owner, String port) {
        return Connection.allOf(machine).stream()
                .filter(connection -> Connections.between(machine, owner + "." + port, connection.bus())
                        .contains(connection))
                .map(Connection::bus)
                .toList();
    }
}

package convoy.explore.prune;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.explore.machine.Connection;
import convoy.explore.machine.Connections;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RoutesTest {
    private static final Machine DSP =
            AdfReader.read(Path.of(System.getProperty("convoy.root"), "examples/machines/dsp.adf"));

    private static boolean canLose(Predicate<Connection> lost) {
        Set<Connection> kept =
                Connection.allOf(DSP).stream().filter(lost.negate()).collect(Collectors.toSet());
        return new Routes(Connections.keepOnly(DSP, kept)).includes(new Routes(DSP));
    }

    @Test
    void aSpareUnitAndTheWidestImmediateMustStayReachable() {
        String operand = new MachineIndex(DSP).port("alu1", "in2").inputSocket();
        assertThat(canLose(connection ->
                        connection.socket().equals(operand) && !connection.bus().equals("B2")))
                .isTrue();
        assertThat(canLose(connection -> connection.socket().equals(operand))).isFalse();
        assertThat(canLose(connection -> connection.bus().equals("B1"))).isTrue();
        assertThat(canLose(connection -> connection.bus().equals("B0"))).isFalse();
    }
}

package convoy.ops.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.ops.campaign.RandomMachines;
import convoy.worker.backend.MachineCheck;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineCheckTest {
    private static List<String> problems(Machine machine) {
        return MachineCheck.problems(machine, OperationSet.BASE);
    }

    @Test
    void randomValidMachinesPass() {
        for (int seed = 0; seed < 200; seed++) {
            assertThat(problems(RandomMachines.valid(seed))).as("seed %d", seed).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <global-control-unit.*</global-control-unit>         |                   | machine: it has no control unit; add
            <address-space>instructions</address-space>          | <address-space/>  | control unit gcu: it has no instruction address space; add
            (<global-control-unit.*)<triggers/>\\s*<sets-opcode/> | $1               | control unit gcu: it has no PC port; add
            <return-address>ra</return-address>                  | <return-address/> | control unit gcu: it has no return-address port; add
            (<name>sub</name>[^\\n]*?)<bind name="2">\\w+</bind> | $1                | unit alu: operand 2 of sub is not bound to a port; add
            <operation>\\s*<name>shru?</name>.*?</operation>     |                   | operation shru: no unit can run it, and shifting right cannot be emulated; add
            <size>16</size>                                      | <size>3</size>    | register file rf: too few registers; 5 must remain
            (<socket name="io_in1t">).*?(</socket>)              | $1$2              | port io.in1t: nothing reaches it from a register file; connect
            (<socket name="alu_out1">).*?(</socket>)             | $1$2              | port alu.out1: its value reaches no register file; connect
            (</extension><width>)32                              | $10               | buses B0, B1, B2: constants cannot be built
            """)
    void aFaultIsNamedWithItsComponentAndRemedy(String pattern, @Nullable String replacement, String reason) {
        assertThat(problems(Sketch.edited(pattern, Objects.requireNonNullElse(replacement, ""))))
                .anyMatch(problem -> problem.startsWith(reason) && problem.contains("; "));
    }

    @Test
    void aMissingPortIsFoundWhileReading() {
        assertThatThrownBy(() -> Sketch.edited("(<name>sub</name>[^\\n]*?<bind name=\"2\">)\\w+", "$1gone"))
                .hasMessageContaining("there is no port 'gone' in unit alu; add it");
    }

    @Test
    void everyReasonIsListedAtOnce() {
        Machine machine = Sketch.with(sketch -> {
            sketch.arithmetic = "add sub and eq gt";
            sketch.memory = "ld32";
            sketch.control = "call";
            sketch.immediateBits = 0;
            sketch.registers = 2;
        });

        assertThat(problems(machine))
                .map(problem -> problem.substring(0, problem.indexOf(':')))
                .containsExactlyInAnyOrder(
                        "operation shru", "operation st32", "operation jump", "buses B0, B1, B2", "register file rf");
    }
}

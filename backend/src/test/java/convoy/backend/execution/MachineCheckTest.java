package convoy.backend.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.backend.MachineCheck;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.testing.RandomMachines;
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (lsu_in2</connects-to><width>32</width>)      | $1<triggers/> | unit lsu: it has the trigger ports in1t and in2
            <guard><always-true/></guard>                 |               | bus B0: it has guards but no always-true guard
            (<bus name="B.">\\s*<width>)32(.*?<width>)32  | $116$28       | bus B0: it is too narrow
            (name="data">\\s*<width>)8                    | $116          | address space data: its width is 16 bits
            <address-space>instructions<                  | <address-space>data< | address space data: it holds both instructions and data
            (lsu_in1t</connects-to><width>)32             | $14           | port lsu.in1t: its 4 bits reach too little
            (io_in1t</connects-to><width>)32              | $15           | port io.in1t: its 5 bits cannot carry a byte to stdout
            (gcu_ra_out</connects-to><width>)32           | $13           | port gcu.ra: its 3 bits reach too little
            (name="rf">\\s*<type>)normal                  | $1volatile    | register file rf: it is volatile
            (rf_r2</connects-to>)</port>\\s*<port name="w1"> | $1         | register file rf: its port r2 both reads and writes
            (<name>mul</name>[^\\n]*?<bind name="2">)in2  | $1in1t        | unit alu: operand 2 of mul shares port in1t with operand 1
            """)
    void onlyTheRealReasonIsGiven(String pattern, @Nullable String replacement, String reason) {
        assertThat(problems(Sketch.edited(pattern, Objects.requireNonNullElse(replacement, ""))))
                .singleElement()
                .asString()
                .startsWith(reason)
                .contains("; ");
    }

    @Test
    void aPortTooNarrowForItsDataIsNamed() {
        assertThat(problems(Sketch.edited("(lsu_in2</connects-to><width>)32", "$116")))
                .singleElement()
                .asString()
                .contains("too narrow for st32", "lsu.in2 has 16 bits");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            16 | <numerical-id>1</numerical-id> | address space table: its width is 16 bits
            8  | <numerical-id>0</numerical-id> | address space table: its numerical id 0 is also that of data
            16 | ''                             |
            """)
    void everySpaceThatCCanNameIsChecked(int width, String id, @Nullable String reason) {
        List<String> problems = problems(Sketch.edited(
                "(<function-unit name=\")lsu(\">.*?<address-space>)data(</address-space>\\s*</function-unit>)",
                "$0$1lsu2$2table$3",
                "<global-control-unit ",
                "<address-space name=\"table\"><width>" + width + "</width><min-address>0</min-address>"
                        + "<max-address>255</max-address>" + id + "</address-space>$0"));

        assertThat(problems).hasSize(reason == null ? 0 : 1).allMatch(problem -> problem.startsWith(reason + ""));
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

package convoy.backend.execution;

import static convoy.backend.execution.Sketch.EVERY_BUS;
import static convoy.common.testing.MachineBuilder.pipelined;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.testing.RandomMachines;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each machine has one feature. {@code used} matches a move that shows it at work, and {@code unused} matches none. */
class MachineFeaturesTest {
    private static Arguments feature(String name, String used, String unused, Consumer<Sketch> change) {
        return Arguments.of(name, used, unused, Sketch.with(change));
    }

    static Stream<Arguments> features() {
        return Stream.of(
                feature("branches and no guards", ".*\\.bne", "bool.*", machine -> {
                    machine.guards = List.of();
                    machine.control += " beq bne bgt bgtu";
                }),
                feature("neither guards nor branches", ".*\\.jump", "bool.*", machine -> machine.guards = List.of()),
                feature("relative branches", ".*\\.bner", "bool.*", machine -> {
                    machine.guards = List.of();
                    machine.control += " jumpr beqr bner bltr bltur";
                }),
                feature("port guards", ".*\\.jump", "bool.*", machine -> {
                    machine.guards =
                            List.of(new Guard.OfPort("alu", "out1", false), new Guard.OfPort("alu", "out1", true));
                    machine.guardLatency = 2;
                }),
                feature("slow guards", "bool.*", "", machine -> {
                    machine.guardLatency = 2;
                    machine.fileGuardLatency = 1;
                }),
                feature("a zero register and a reserved file", "rf\\.1", "rf\\.0|kept.*", machine -> {
                    machine.zeroRegister = true;
                    machine.additions = builder -> builder.file(
                            machine.file("kept", RegisterFile.Type.RESERVED, 8, 32, false), 1, 1, EVERY_BUS);
                }),
                feature("300 registers", "rf\\.\\d\\d", "", machine -> machine.registers = 300),
                feature("ports without registers", "alu\\.in2", "", machine -> machine.noRegister = true),
                feature(
                        "triggers that invalidate results",
                        ".*\\.ld32",
                        "",
                        machine -> machine.flags.add(Machine.Flag.TRIGGER_INVALIDATES_OLD_RESULTS)),
                feature("whole-word memory only", ".*\\.st32", "", machine -> machine.memory = "ld32 st32"),
                feature("big-endian without signed loads", ".*\\.ldqu", "", machine -> {
                    machine.flags.clear();
                    machine.memory = "ldw ldhu ldqu stw sth stq";
                }),
                feature(
                        "base plus offset",
                        ".*\\.a(ld|st)\\w+",
                        "",
                        machine -> machine.memory += " ald32 ald8 aldu8 ast32 ast8"),
                feature(
                        "a float unit",
                        "fpu.*\\.mulf",
                        "",
                        machine -> machine.additions = builder -> builder.unit(
                                "fpu", null, pipelined(4, "addf subf mulf divf cif cfi eqf gtf"), EVERY_BUS)),
                feature("several templates", "rf.*", "", machine -> {
                    machine.immediateBits = 4;
                    machine.additions = builder -> {
                        builder.immediateUnit("imm", 1, true, EVERY_BUS);
                        builder.template("imm", 10, "B2");
                        builder.template("imm", 16, "B1", "B2");
                    };
                }),
                feature("no delay slots", ".*\\.call", "", machine -> machine.delaySlots = 0),
                feature("relative calls only", "gcu\\.ra", ".*\\.call", machine -> machine.control = "jump callr"),
                feature(
                        "the fewest operations",
                        ".*\\.ltu",
                        "",
                        machine -> machine.arithmetic = "add xor ior ltu shr1_32"),
                feature("tiny immediates only", ".*\\.shl", "", machine -> machine.immediateBits = 6));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("features")
    void theLanguageWorks(String name, String used, String unused, Machine machine) throws Exception {
        Build build = Build.of(machine, "language.c").hasty();

        build.passesItsChecks();
        assertThat(build.destinations())
                .as(name)
                .anyMatch(each -> each.matches(used))
                .noneMatch(each -> each.matches(unused));
    }

    @Test
    void onePortMayTakeAnOperandAndGiveTheResult() throws Exception {
        Machine twoWay = Sketch.edited(
                "(?<=<port name=\"in2\"><connects-to>lsu_in2</connects-to>)(.*?)<port name=\"out1\">.*?</port>",
                "<connects-to>lsu_out1</connects-to>$1",
                "(<name>ld\\w+</name>[^\\n]*?)>out1<",
                "$1>in2<");

        assertThat(twoWay.functionUnits().get(1).ports()).hasSize(2);
        Build.of(twoWay, "calls.c").hasty().passesItsChecks();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O3"})
    void blocksMoveBetweenAddressSpaces(String level) throws Exception {
        Machine machine = Sketch.with(sketch -> sketch.additions = builder -> {
            builder.space("far", 0, 32767, 1);
            builder.unit("far_lsu", "far", pipelined(2, sketch.memory), EVERY_BUS);
        });

        Build.of(machine, "spaces.c", level).passesItsChecks();
    }

    @ParameterizedTest
    @ValueSource(strings = {"calls.c", "language.c"})
    void wordsMayHave64Bits(String source) throws Exception {
        Machine machine = IntStream.iterate(0, seed -> seed + 1)
                .mapToObj(RandomMachines::valid)
                .filter(each -> each.wordBits() == 64)
                .findFirst()
                .orElseThrow();

        Build.of(machine, source).hasty().passesItsChecks();
    }
}

package convoy.explore.machine;

import static convoy.explore.machine.Examples.DSP;
import static convoy.explore.machine.Examples.WIDE;
import static convoy.explore.machine.Examples.busesOf;
import static convoy.explore.machine.Examples.sound;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.machine.Bus;
import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.machine.Port;
import convoy.common.machine.Socket;
import convoy.common.machine.Template;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.OperationSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MachineEditsTest {
    private static Set<List<String>> moves(Machine machine) {
        Set<List<String>> moves = new HashSet<>();
        for (Socket from : machine.sockets()) {
            for (Socket to : machine.sockets()) {
                if (from.direction() != to.direction() && !Collections.disjoint(from.buses(), to.buses())) {
                    moves.add(List.of(from.name(), to.name()));
                }
            }
        }
        return moves;
    }

    private static UnitOperation operation(Machine machine, String unit, String name) {
        return new MachineIndex(machine).operation(unit, name);
    }

    @Test
    void anyNumberOfBusesKeepsEveryMoveAndEveryLongImmediate() {
        for (int count = 1; count <= 20; count++) {
            Machine varied = sound(Buses.setCount(WIDE, count));
            assertThat(varied.buses()).hasSize(count);
            assertThat(moves(varied)).containsAll(moves(WIDE));
            assertThat(varied.templates().get(1).slots().stream()
                            .mapToInt(Template.Slot::width)
                            .sum())
                    .isEqualTo(32);
        }
        assertThat(Buses.setCount(WIDE, 8)).isEqualTo(WIDE);
    }

    @Test
    void aNewMachineRunsCWithAnyWordsAndBuses() {
        for (NewMachine.Words words : NewMachine.Words.values()) {
            for (int buses : List.of(1, 2, 3, 64)) {
                Machine machine = sound(NewMachine.of(words, buses, 6));
                assertThat(machine.buses()).hasSize(buses);
                assertThat(machine.sockets()).allMatch(socket -> socket.buses().size() == buses);
            }
        }
    }

    @Test
    void anyBusCanGoAndANewOneReachesEverySocket() {
        for (Bus bus : WIDE.buses()) {
            Machine smaller = sound(Buses.remove(WIDE, bus.name()));
            assertThat(smaller.buses()).extracting(Bus::name).hasSize(7).doesNotContain(bus.name());
            assertThat(moves(smaller)).containsAll(moves(WIDE));
        }
        assertThat(Ports.socketsOn(sound(Buses.add(WIDE, "all")), "all")).hasSameSizeAs(WIDE.sockets());
    }

    @Test
    void aClusterThatLosesItsFileIsServedByTheOther() {
        Machine smaller = sound(RegisterFiles.remove(WIDE, "right_rf"));
        assertThat(busesOf(smaller, "left_rf", "w1")).containsAll(busesOf(WIDE, "right_rf", "w1"));

        Machine larger = sound(RegisterFiles.add(WIDE, "shared", 8, 32));
        assertThat(busesOf(larger, "shared", "r1"))
                .containsAll(busesOf(WIDE, "left_rf", "r1"))
                .containsAll(busesOf(WIDE, "right_rf", "r2"));
    }

    @Test
    void guardsAndImmediatesComeAndGo() {
        Machine bare = sound(Immediates.setLong(Guards.setRegisters(DSP, 0), 0));
        assertThat(bare.buses()).allMatch(bus -> bus.guards().isEmpty());
        assertThat(bare.immediateUnits()).isEmpty();

        Machine again = sound(Immediates.setLong(Guards.setRegisters(bare, 2), 2));
        assertThat(again.buses()).isEqualTo(DSP.buses());
        assertThat(again.templates().get(1).slots())
                .isEqualTo(DSP.templates().get(2).slots());

        assertThat(sound(Guards.setRegisters(WIDE, 5)).buses())
                .extracting(bus -> bus.guards().size())
                .containsExactly(6, 0, 6, 6, 0, 6, 10, 10);
        assertThat(sound(Guards.set(DSP, bus -> bus.name().equals("B1"), List.of()))
                        .buses())
                .extracting(bus -> bus.guards().size())
                .containsExactly(4, 0, 4, 4);
        assertThat(sound(Immediates.addLong(bare, "own", 1, List.of("field"), 32))
                        .immediateSlots())
                .containsExactly("field");
        assertThat(sound(Immediates.setShort(Examples.named("minimal"), bus -> true, 8))
                        .buses())
                .allMatch(bus -> bus.immediateWidth() == 8 && bus.signExtendsImmediates());
    }

    @Test
    void aCopyHasSocketsOfItsOwnAndARemovedUnitLeavesNone() {
        Cost three = Cost.of(sound(Components.setCopies(DSP, "mul", 3)), OperationSet.BASE);
        Cost none = Cost.of(sound(Components.setCopies(DSP, "mul", 0)), OperationSet.BASE);

        // The multiplier has four ports on four buses.
        assertThat(List.of(three.units(), three.connections())).containsExactly(7, 98 + 32);
        assertThat(List.of(none.units(), none.connections())).containsExactly(4, 98 - 16);
        assertThat(Cost.of(sound(Components.setCopies(DSP, "rf", 2)), OperationSet.BASE)
                        .registers())
                .isEqualTo(64);
    }

    @Test
    void guardsGoWithTheirRegisters() {
        Machine varied = sound(RegisterFiles.setSize(DSP, file -> file.name().equals("bool"), 1));
        assertThat(varied.buses().get(0).guards())
                .containsExactlyInAnyOrder(
                        new Guard.OfRegister("bool", 0, false), new Guard.OfRegister("bool", 0, true));
    }

    @Test
    void portsComeAndGoWithoutLosingABus() {
        for (int count = 1; count <= 5; count++) {
            Machine varied = sound(RegisterFiles.setPorts(
                    WIDE, file -> file.name().equals("left_rf"), Socket.Direction.OUTPUT, count));
            assertThat(Ports.sockets(varied.registerFiles().get(0).ports(), Socket.Direction.OUTPUT))
                    .hasSize(count);
            assertThat(readBuses(varied)).isEqualTo(readBuses(WIDE));
        }
    }

    private static Set<String> readBuses(Machine machine) {
        List<String> sockets = Ports.sockets(machine.registerFiles().get(0).ports(), Socket.Direction.OUTPUT);
        return Connection.allOf(machine).stream()
                .filter(each -> sockets.contains(each.socket()))
                .map(Connection::bus)
                .collect(Collectors.toSet());
    }

    @Test
    void aUnitThatWasNotPipelinedStaysSoAtAnyLatency() {
        for (int latency : List.of(2, 5, 40)) {
            Machine varied = sound(Latencies.set(WIDE, (unit, operation) -> true, latency));
            assertThat(operation(varied, "lsu", "ldw").latency(2)).isEqualTo(latency);
            assertThat(operation(varied, "lsu", "stw")).isEqualTo(operation(WIDE, "lsu", "stw"));
            assertThat(operation(varied, "left_alu", "add").reads()).allMatch(use -> use.cycles() == 1);
            assertThat(operation(varied, "divider", "div").resources())
                    .singleElement()
                    .satisfies(
                            use -> assertThat(use.startCycle() + use.cycles()).isEqualTo(latency - 1));
        }
    }

    @Test
    void aRemovedBusLeavesItsImmediateBitsAndAnUnconnectedPortGoes() {
        String port = DSP.registerFiles().get(0).ports().get(2).outputSocket();
        Set<Connection> kept = new HashSet<>(Connection.allOf(DSP));
        kept.removeIf(connection ->
                connection.bus().equals("B3") || connection.socket().equals(port));

        Machine smaller = sound(Connections.keepOnly(DSP, kept));

        assertThat(Connection.allOf(smaller)).containsExactlyInAnyOrderElementsOf(kept);
        assertThat(smaller.immediateSlots()).containsExactly("B3");
        assertThat(smaller.registerFiles().get(0).ports())
                .extracting(Port::name)
                .containsExactly("r1", "r2", "w1", "w2");
    }

    /** The widths are those of the images that OpenASIP 2.2's generatebits writes. */
    @Test
    void instructionWidthsAreOpenAsips() {
        assertThat(Stream.of(Examples.named("minimal"), DSP, WIDE)
                        .map(machine -> Cost.of(machine, OperationSet.BASE).instructionBits()))
                .containsExactly(42, 95, 160);
    }
}

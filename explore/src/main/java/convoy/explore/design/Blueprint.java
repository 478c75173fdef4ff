package convoy.explore.design;

import static convoy.common.Plurals.count;

import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.common.machine.UnitOperation;
import convoy.explore.machine.NewMachine;
import convoy.explore.machine.OperationKind;
import convoy.explore.machine.Operations;
import convoy.explore.machine.Ports;
import convoy.explore.machine.RegisterFiles;
import convoy.explore.machine.Units;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The few numbers from which a whole machine is built for a mix of operations.
 *
 * @param files each has 32 registers, which fill its LUT RAM
 * @param logicDelay the nanoseconds that an operation may take after its operands arrive; a slower one is pipelined
 */
record Blueprint(int buses, int alus, int memoryPorts, int files, int readPorts, int writePorts, double logicDelay) {
    /** With one, decoding has a cycle of its own, and more would not shorten the critical path. */
    private static final int DELAY_SLOTS = 1;

    private static final int REGISTERS = 32;
    private static final int GUARD_REGISTERS = 2;

    /** The share of the bus cycles that a good schedule fills. */
    private static final double BUS_LOAD = 0.7;

    /** Per operation. The other operands and results are constants, or are bypassed. */
    private static final double REGISTER_READS = 0.9;

    private static final double REGISTER_WRITES = 0.5;

    /** A multiplier or floating-point unit that would be busier than this is doubled. */
    private static final double BUSY = 0.6;

    @Override
    public String toString() {
        return "build with " + count(buses, "bus", "buses") + ", " + count(alus, "ALU") + ", "
                + count(memoryPorts, "memory port") + ", " + files + " x " + readPorts + "r"
                + writePorts + "w, " + logicDelay + " ns of logic";
    }

    /** Every bus reaches every socket. */
    Sketch connected(Mix mix) {
        Sketch origin = mix.origin();
        Machine machine = NewMachine.shell(origin.machine(), buses, DELAY_SLOTS, origin::isFixed);
        String control = Objects.requireNonNull(machine.controlUnit()).unit().name();
        for (String name : mix.operations(kind -> kind == OperationKind.CONTROL)) {
            if (Operations.unitsWith(machine, name).isEmpty()) {
                machine = Operations.addTo(machine, origin.known(), control, new Operations.Wanted(name));
            }
        }
        for (Map.Entry<String, List<String>> unit : units(mix).entrySet()) {
            String name = Units.freeName(machine, unit.getKey());
            machine = Units.add(
                    machine,
                    origin.known(),
                    name,
                    unit.getValue().stream()
                            .sorted()
                            .map(Operations.Wanted::new)
                            .toList());
            machine = Units.useSpace(
                    machine, name, origin.machine().dataSpace(0).orElseThrow().name());
        }
        for (int file = 0; file < files; file++) {
            String name = Units.freeName(machine, "rf");
            machine = RegisterFiles.add(machine, name, REGISTERS, machine.wordBits());
            machine = RegisterFiles.setPorts(
                    machine, each -> each.name().equals(name), Socket.Direction.OUTPUT, readPorts);
            machine = RegisterFiles.setPorts(
                    machine, each -> each.name().equals(name), Socket.Direction.INPUT, writePorts);
        }
        machine = RegisterFiles.add(machine, Units.freeName(machine, "bool"), GUARD_REGISTERS, 1);
        return Timing.withLoadLatency(origin.with(machine), 1, origin);
    }

    /** Each socket is on as many buses as its expected use calls for. */
    Sketch wired(Mix mix) {
        Sketch connected = connected(mix);
        return Wiring.thinned(connected, expectedUse(connected, mix));
    }

    private Map<String, List<String>> units(Mix mix) {
        Map<String, List<String>> units = new LinkedHashMap<>();
        List<List<String>> arithmetic = OperationPlacement.spread(mix, alus);
        arithmetic.forEach(operations -> units.put(numbered("alu", units.size()), operations));
        List<String> accesses = mix.operations(kind -> kind == OperationKind.MEMORY);
        units.put("lsu", accesses);
        for (int port = 1; port < memoryPorts; port++) {
            units.put(numbered("lsu", port), hot(accesses, mix));
        }
        for (OperationKind kind : List.of(OperationKind.MULTIPLY, OperationKind.FLOAT, OperationKind.DIVIDE)) {
            List<String> operations = mix.operations(each -> each.unit().equals(kind.unit()));
            units.put(kind.unit(), operations);
            if (kind == OperationKind.MULTIPLY
                    && operations.stream().mapToDouble(mix::share).sum() * pace(mix) > BUSY) {
                units.put(numbered(kind.unit(), 1), hot(operations, mix));
            }
        }
        units.values().removeIf(List::isEmpty);
        return units;
    }

    private static String numbered(String name, int index) {
        return index == 0 ? name : name + "_" + (index + 1);
    }

    private static List<String> hot(List<String> operations, Mix mix) {
        double all = operations.stream().mapToDouble(mix::share).sum();
        return operations.stream().filter(name -> mix.share(name) > all / 8).toList();
    }

    /** How many times as fast as in the mix this machine's buses could start operations. */
    private double pace(Mix mix) {
        double moves = mix.shares().keySet().stream()
                .mapToDouble(name -> mix.share(name)
                        * (mix.origin().definition(name).inputs().size() + REGISTER_WRITES))
                .sum();
        return BUS_LOAD * buses / Math.max(moves, Double.MIN_NORMAL);
    }

    /** The share of the cycles in which each socket should carry a move. */
    Map<String, Double> expectedUse(Sketch sketch, Mix mix) {
        Map<String, Double> use = new HashMap<>();
        double pace = pace(mix);
        for (FunctionUnit unit : Ports.units(sketch.machine())) {
            for (UnitOperation operation : unit.operations()) {
                double share = pace
                        * mix.share(operation.name())
                        / Operations.unitsWith(sketch.machine(), operation.name())
                                .size();
                unit.ports().stream()
                        .filter(port -> operation.bindings().stream()
                                .anyMatch(binding -> binding.port().equals(port.name())))
                        .flatMap(Ports::sockets)
                        .forEach(socket -> use.merge(socket, share, Double::sum));
            }
        }
        double operations = pace
                * mix.shares().values().stream().mapToDouble(share -> share).sum();
        for (RegisterFile file : sketch.machine().registerFiles()) {
            for (Port port : file.ports()) {
                double share = file.width() == 1
                        ? port.inputSocket() == null ? 0 : operations / 10
                        : port.inputSocket() == null
                                ? operations * REGISTER_READS / (files * readPorts)
                                : operations * REGISTER_WRITES / (files * writePorts);
                Ports.sockets(port).forEach(socket -> use.put(socket, share));
            }
        }
        return use;
    }
}

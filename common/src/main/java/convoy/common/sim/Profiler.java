package convoy.common.sim;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.Socket;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import convoy.common.program.legality.Wiring;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts executions of instructions and of guarded moves. Everything else in a profile follows from those. */
final class Profiler implements Observer {
    private static final Computation INCREMENT = (a, b, c) -> a + b;

    private final Environment environment;
    private final Program program;
    /** The slot that holds 1 while the run is in the part that counts, and otherwise 0. */
    private final int gate;
    /** For each instruction, the counter of each move and then its own. */
    private final int[][] counters;

    private final Map<String, Long> buses = new TreeMap<>();
    private final Map<String, Long> units = new TreeMap<>();
    private final Map<String, Long> operations = new TreeMap<>();
    private final Map<String, Long> connections = new TreeMap<>();

    Profiler(Environment environment, Program program, int gate) {
        this.environment = environment;
        this.program = program;
        this.gate = gate;
        counters = new int[program.instructions().size()][];
    }

    @Override
    public void beforeMoves(int address, Instruction instruction, List<MicroOp> transports, List<MicroOp> steps) {
        int[] slots = new int[transports.size() + 1];
        Arrays.fill(slots, counter(MicroOp.ZERO, 0, steps));
        for (int i = 0; i < transports.size(); i++) {
            if (transports.get(i).isGuarded()) {
                slots[i] = counter(transports.get(i).guard(), transports.get(i).wanted(), steps);
            }
        }
        counters[address] = slots;
    }

    private int counter(int guard, int wanted, List<MicroOp> steps) {
        int slot = environment.slots().allocate(64);
        steps.add(MicroOp.compute(slot, INCREMENT, slot, gate).when(guard, wanted));
        return slot;
    }

    Profile profile(Procedures names, long total) {
        Machine machine = environment.index().machine();
        machine.buses().forEach(bus -> buses.put(bus.name(), 0L));
        environment.index().units().forEach(unit -> units.put(unit.name(), 0L));
        for (Socket socket : machine.sockets()) {
            socket.buses()
                    .forEach(bus -> connections.put(
                            Profile.connectionName(socket.name(), bus, socket.direction() == Socket.Direction.INPUT),
                            0L));
        }
        Map<String, Long> procedures = new TreeMap<>();
        Map<String, Long> lines = new TreeMap<>();
        Wiring wiring = new Wiring(machine);
        for (int address = 0; address < counters.length; address++) {
            List<Move> moves = program.instructions().get(address).moves();
            long cycles = environment.processor().slots[counters[address][moves.size()]];
            if (cycles > 0) {
                procedures.merge(names.at(address).name(), cycles, Long::sum);
                moves.stream()
                        .flatMap(move -> Stream.ofNullable(move.line()))
                        .distinct()
                        .forEach(line -> lines.merge(line.file() + ":" + line.line(), cycles, Long::sum));
                countEnds(moves, counters[address], wiring, false);
                countEnds(moves, counters[address], wiring, true);
            }
        }
        return new Profile(
                total,
                sorted(procedures),
                sorted(lines),
                sorted(buses),
                sorted(units),
                sorted(operations),
                sorted(connections));
    }

    private void countEnds(List<Move> moves, int[] moveCounters, Wiring wiring, boolean writes) {
        List<@Nullable Port> registerPorts = wiring.assignPorts(moves, writes).orElseThrow();
        for (int i = 0; i < moves.size(); i++) {
            long count = environment.processor().slots[moveCounters[i]];
            String bus = environment
                    .index()
                    .machine()
                    .buses()
                    .get(moves.get(i).bus())
                    .name();
            Port port = registerPorts.get(i);
            if ((writes ? moves.get(i).destination() : moves.get(i).source()) instanceof Terminal.UnitPort named) {
                port = requireNonNull(environment.index().port(named.unit(), named.port()));
                if (writes && port.triggers()) {
                    units.merge(named.unit(), count, Long::sum);
                    operations.merge(named.unit() + "." + named.operation(), count, Long::sum);
                }
            }
            if (port != null) {
                String socket = requireNonNull(writes ? port.inputSocket() : port.outputSocket());
                connections.merge(Profile.connectionName(socket, bus, writes), count, Long::sum);
            }
            buses.merge(bus, writes ? count : 0, Long::sum);
        }
    }

    private static List<Profile.Count> sorted(Map<String, Long> counts) {
        return counts.entrySet().stream()
                .map(entry -> new Profile.Count(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingLong(Profile.Count::count).reversed())
                .toList();
    }
}

package convoy.common.sim;

import convoy.common.machine.AddressSpace;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** The processor and its memories, as a {@link Monitor} reads them between two cycles. */
public final class MachineState {
    private final Environment environment;
    private final Processor processor;
    private final Program program;
    private final CallStack stack;
    private final Map<Terminal, Integer> slots = new LinkedHashMap<>();

    // By bus, the slots of its value and of whether its move's guard holds.
    private final int[] busValues;
    private final int[] busDriven;

    private List<Move> failed = List.of();

    MachineState(Environment environment, Program program, CallStack stack) {
        this.environment = environment;
        this.processor = environment.processor();
        this.program = program;
        this.stack = stack;
        Machine machine = environment.index().machine();
        busValues = machine.buses().stream()
                .mapToInt(bus -> environment.slots().allocate(64))
                .toArray();
        busDriven = machine.buses().stream()
                .mapToInt(bus -> environment.slots().allocate(64))
                .toArray();
        List<Terminal> terminals = new ArrayList<>();
        machine.registerFiles().forEach(file -> {
            for (int i = 0; i < file.size(); i++) {
                terminals.add(new Terminal.Register(file.name(), i));
            }
        });
        machine.immediateUnits().forEach(unit -> {
            for (int i = 0; i < unit.size(); i++) {
                terminals.add(new Terminal.ImmediateRegister(unit.name(), i));
            }
        });
        FunctionUnit control = environment.control().unit();
        Stream.concat(machine.functionUnits().stream(), Stream.of(control))
                .forEach(unit -> unit.ports()
                        .forEach(port -> terminals.add(new Terminal.UnitPort(unit.name(), port.name(), null))));
        String returnAddress = environment.control().returnAddressPort();
        if (returnAddress != null) {
            terminals.add(new Terminal.UnitPort(control.name(), returnAddress, null));
        }
        terminals.forEach(terminal -> slots.put(terminal, environment.slots().of(terminal)));
    }

    /** The steps that call a monitor. They must come before those of any other observer. */
    Observer calling(Monitor monitor) {
        MicroOp call = MicroOp.act((a, b, c) -> {
            monitor.beforeCycle();
            return 0;
        });
        return new Observer() {
            @Override
            public void beforeMoves(
                    int address, Instruction instruction, List<MicroOp> transports, List<MicroOp> steps) {
                for (int i = 0; i < transports.size(); i++) {
                    int bus = instruction.moves().get(i).bus();
                    MicroOp transport = transports.get(i);
                    steps.add(transport.to(busValues[bus], -1, 0));
                    if (transport.isGuarded()) {
                        steps.add(MicroOp.set(busDriven[bus], 0));
                        steps.add(MicroOp.set(busDriven[bus], 1).when(transport.guard(), transport.wanted()));
                    }
                }
                steps.add(call);
            }
        };
    }

    void start(Monitor monitor) {
        environment
                .memories()
                .forEach((space, memory) ->
                        memory.watch((address, units) -> monitor.beforeStore(space, address, units)));
        monitor.start(this);
    }

    void fail(Fault fault) {
        failed = program.instructions().get(fault.address(processor.pc)).moves().stream()
                .filter(fault::pointsTo)
                .toList();
    }

    /** The moves that may have caused the runtime error, if the run has ended in one. */
    public List<Move> failedMoves() {
        return failed;
    }

    /** The cycles that have run. */
    public long cycle() {
        return processor.cycle;
    }

    public int pc() {
        return processor.pc;
    }

    public CallStack stack() {
        return stack;
    }

    /** Every register and port with its value, in the machine's order. */
    public Map<Terminal, Long> terminals() {
        Map<Terminal, Long> values = new LinkedHashMap<>();
        slots.forEach((terminal, slot) -> values.put(terminal, processor.slots[slot]));
        return values;
    }

    /** What a move of the current instruction puts on its bus; nothing if its guard squashes it. */
    public OptionalLong transported(Move move) {
        return move.guard() != null && processor.slots[busDriven[move.bus()]] == 0
                ? OptionalLong.empty()
                : OptionalLong.of(processor.slots[busValues[move.bus()]]);
    }

    /** The bytes from an address on, or as many of them as lie in the space. None if its units are not bytes. */
    public byte[] read(AddressSpace space, long address, int length) {
        long last = Math.min(space.maxAddress(), Memory.MAX_ADDRESS);
        if (space.width() != Byte.SIZE || address < space.minAddress() || address > last) {
            return new byte[0];
        }
        Memory memory = environment.memory(space.name());
        byte[] bytes = new byte[(int) Math.min(length, last - address + 1)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) memory.read(address + i, 1, true);
        }
        return bytes;
    }
}

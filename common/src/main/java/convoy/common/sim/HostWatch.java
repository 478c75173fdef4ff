package convoy.common.sim;

import convoy.common.host.Host;
import convoy.common.host.HostCalls;
import convoy.common.host.ProgramMemory;
import convoy.common.program.Instruction;
import convoy.common.program.Program;
import java.util.List;
import java.util.Optional;

/** Has the host answer when the program enters the C library's function for that. */
final class HostWatch implements Observer {
    private final int trap;
    private final MicroOp answer;

    private HostWatch(Environment environment, Host host, int trap, Program.DataLabel request) {
        this.trap = trap;
        Memory memory = environment.memory(request.space());
        var machine = environment.index().machine();
        HostCalls calls = environment
                .devices()
                .connect(
                        host,
                        new Words(
                                environment.devices(),
                                request.space(),
                                memory,
                                machine.wordBits() / Byte.SIZE,
                                machine.littleEndian()));
        Processor processor = environment.processor();
        answer = MicroOp.act((a, b, c) -> {
            calls.serve(request.address(), processor.cycle);
            return 0;
        });
    }

    /** Empty for a program that never calls the host. */
    static Optional<HostWatch> of(Environment environment, Program program, Host host) {
        return program.procedures().stream()
                .filter(procedure -> procedure.name().equals(HostCalls.TRAP))
                .findFirst()
                .flatMap(trap -> RuntimeGlobals.label(program, HostCalls.REQUEST)
                        .map(request -> new HostWatch(environment, host, trap.address(), request)));
    }

    @Override
    public void beforeMoves(int address, Instruction instruction, List<MicroOp> transports, List<MicroOp> steps) {
        if (address == trap) {
            steps.add(answer);
        }
    }

    private record Words(Devices devices, String space, Memory memory, int wordBytes, boolean littleEndian)
            implements ProgramMemory {
        @Override
        public long load(long address, int bytes) {
            return memory.read(address, bytes, littleEndian);
        }

        @Override
        public void store(long address, int bytes, long value) {
            memory.write(address, bytes, littleEndian, value);
            CycleListener listener = devices.listener;
            for (int i = 0; listener != null && i < bytes; i++) {
                listener.hostStores(space, address + i, (int) memory.read(address + i, 1, littleEndian));
            }
        }
    }
}

package convoy.common.sim;

import convoy.common.machine.AddressSpace;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Program;
import convoy.common.program.Terminal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stops a run at a store or a call through a null pointer, if the program says that it keeps nothing at null. */
final class NullWatch implements Observer {
    private final Processor processor;
    private final CallStack stack;

    private NullWatch(Processor processor, CallStack stack) {
        this.stack = stack;
        this.processor = processor;
    }

    /** Protects the memories, and gives the observer for calls if one is needed. */
    static Optional<Observer> install(Environment environment, CallStack stack, Program program) {
        if (RuntimeGlobals.label(program, Program.NULL_IS_RESERVED).isEmpty()) {
            return Optional.empty();
        }
        // A space without data is reached only by fixed addresses, and may well have a device at 0.
        Map<String, Long> starts = program.data().stream()
                .collect(Collectors.toMap(Program.DataSection::space, Program.DataSection::start, Math::min));
        starts.forEach((space, start) -> environment.memory(space).reserve(Math.min(start, Program.NULL_UNITS)));
        String code = environment
                .index()
                .machine()
                .codeSpace()
                .map(AddressSpace::name)
                .orElse("");
        // The entry has the address 0, so a program that restarts itself by name may jump there.
        boolean restarts = program.instructions().stream()
                .flatMap(NullWatch::constants)
                .anyMatch(new Constant.Address(0, code)::equals);
        return restarts ? Optional.empty() : Optional.of(new NullWatch(environment.processor(), stack));
    }

    private static Stream<Constant> constants(Instruction instruction) {
        return Stream.concat(
                instruction.immediates().stream().map(Instruction.LongImmediate::value),
                instruction.moves().stream()
                        .flatMap(move -> move.source() instanceof Terminal.ShortImmediate immediate
                                ? Stream.of(immediate.value())
                                : Stream.empty()));
    }

    @Override
    public void beforeMoves(int address, Instruction instruction, List<MicroOp> transports, List<MicroOp> steps) {
        if (address == 0) {
            steps.add(MicroOp.act((a, b, c) -> check()));
        }
    }

    private long check() {
        if (processor.cycle > 0) {
            throw Fault.ofCall("call or jump through a null pointer", processor.jumpOrigin, stack.depthOfCaller());
        }
        return 0;
    }
}

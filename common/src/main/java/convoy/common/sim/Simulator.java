package convoy.common.sim;

import convoy.common.ConvoyException;
import convoy.common.host.Host;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.operation.OperationSet;
import convoy.common.profile.JumpCounts;
import convoy.common.program.Instruction;
import convoy.common.program.Program;
import convoy.common.program.legality.Legality;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program on a machine, cycle for cycle as OpenASIP's ttasim does.
 *
 * <pre>{@code
 * SimulationResult result = new Simulator(machine, operations, program).output(stream).maxCycles(1_000_000).run();
 * }</pre>
 */
public final class Simulator {
    /** Entries into a stretch of code after which translating it costs less than interpreting it. */
    private static final int HOT_ENTRIES = 3000;

    private final Machine machine;
    private final OperationSet operations;
    private final Program program;
    private OutputStream output = OutputStream.nullOutputStream();
    private @Nullable OutputStream errors;
    private @Nullable Host host;
    private @Nullable OutputStream streamOutput;
    private @Nullable OutputStream busTrace;
    private @Nullable CycleListener listener;
    private long maxCycles = Long.MAX_VALUE;
    private boolean profile;
    private @Nullable JumpCounts jumps;
    private @Nullable CallTree callTree;
    private @Nullable Measurement measurement;
    private @Nullable Monitor monitor;
    private final AtomicBoolean interrupted = new AtomicBoolean();

    private int translationThreshold = HOT_ENTRIES;

    public Simulator(Machine machine, OperationSet operations, Program program) {
        this.machine = machine;
        this.operations = operations;
        this.program = program;
    }

    /** Takes what the program prints. It is flushed after each line and at the end, and left open. */
    public Simulator output(OutputStream stream) {
        output = stream;
        return this;
    }

    /** Takes the program's standard error, which otherwise goes with its output. */
    public Simulator errors(OutputStream stream) {
        errors = stream;
        return this;
    }

    /** Gives one run arguments, input, files and a clock. Without a host their calls fail, as they do on hardware. */
    public Simulator host(Host answering) {
        host = answering;
        return this;
    }

    /** Takes what every unit's {@code stream_out} writes, instead of files. The caller flushes and closes it. */
    public Simulator streamOutput(OutputStream stream) {
        streamOutput = stream;
        return this;
    }

    /** Takes a line for each cycle. The caller flushes and closes it. */
    public Simulator busTrace(OutputStream stream) {
        busTrace = stream;
        return this;
    }

    public Simulator listener(CycleListener hearing) {
        listener = hearing;
        return this;
    }

    /** For each instruction, whether a run ends after it. A run also ends on reaching the address past the last. */
    public static boolean[] exits(Machine machine, OperationSet operations, Program program) {
        return Transfers.exits(new MachineIndex(machine), operations, program);
    }

    /** A run that needs more cycles than this fails. */
    public Simulator maxCycles(long limit) {
        maxCycles = limit;
        return this;
    }

    public Simulator profile(boolean wanted) {
        profile = wanted;
        return this;
    }

    /** Counts the run's jumps, from which a profile for the compiler follows. A run that fails counts up to there. */
    public Simulator countJumps(JumpCounts counts) {
        jumps = counts;
        return this;
    }

    /** Records the cycles by chain of calls. A run that fails records up to there. */
    public Simulator recordCalls(CallTree tree) {
        callTree = tree;
        return this;
    }

    /** Has the result's cycles, the profile and the call tree cover only one function or range of lines. */
    public Simulator measure(Measurement calls) {
        measurement = calls;
        return this;
    }

    /** Has a debugger follow the run, which is then interpreted throughout. */
    public Simulator monitor(Monitor follower) {
        monitor = follower;
        return translateAfter(-1);
    }

    /** Makes the run fail at its next jump. Any thread may call this. */
    public void interrupt() {
        interrupted.set(true);
    }

    /** Translates code once it has been entered this often; a negative number means never. */
    Simulator translateAfter(int entries) {
        translationThreshold = entries;
        return this;
    }

    /**
     * Runs the program from the start, on a fresh processor.
     *
     * @throws SimulationException on a runtime error, such as an abort, or at the cycle limit
     * @throws ConvoyException if the machine cannot load the program
     */
    public SimulationResult run() {
        ControlUnit control = machine.controlUnit();
        if (control == null) {
            throw new ConvoyException("the machine has no control unit, so it cannot run a program");
        }
        MachineIndex index = new MachineIndex(machine);
        Processor processor = new Processor(control.delaySlots());
        Procedures procedures = new Procedures(program);
        StandardStreams streams = new StandardStreams(program, output, errors == null ? output : errors);
        try (Devices devices = new Devices(processor, streams, streamOutput)) {
            Behaviours behaviours = new Behaviours(processor, machine.littleEndian());
            return run(
                    new Environment(
                            index,
                            control,
                            operations,
                            new StateLayout(index, control),
                            processor,
                            devices,
                            behaviours,
                            new HashMap<>()),
                    procedures);
        }
    }

    private SimulationResult run(Environment environment, Procedures procedures) {
        List<Observer> observers = new ArrayList<>();
        CallStack stack = new CallStack(environment, program, procedures);
        MachineState state = null;
        if (monitor != null) {
            state = new MachineState(environment, program, stack);
            observers.add(state.calling(monitor));
        }
        StackWatch.of(environment, program).ifPresent(observers::add);
        NullWatch.install(environment, stack, program).ifPresent(observers::add);
        observers.add(new FailureWatch(environment.processor(), stack, program, procedures));
        if (host != null) {
            HostWatch.of(environment, program, host).ifPresent(observers::add);
        }
        if (listener != null) {
            environment.devices().listener = listener;
            observers.add(new BusWatch(environment, listener::cycle));
        }
        if (busTrace != null) {
            observers.add(new BusWatch(environment, new BusTrace(environment, busTrace)));
        }
        int gate = environment.slots().allocate(64);
        if (measurement != null) {
            measurement.observer(environment, gate).ifPresent(observers::add);
        }
        Profiler profiler = profile ? new Profiler(environment, program, gate) : null;
        if (profiler != null) {
            observers.add(profiler);
        }
        MicroOp[][] code = decode(new InstructionDecoder(environment, observers), procedures);
        program.data().forEach(section -> environment.memory(section.space()).initialise(section));
        int longestDelay = Arrays.stream(code)
                .flatMap(Arrays::stream)
                .mapToInt(MicroOp::delay)
                .max()
                .orElse(0);
        Processor processor = environment.processor();
        processor.reset(environment.slots().count(), longestDelay);

        boolean[] exits = Transfers.exits(environment.index(), operations, program);
        Supplier<Translator> translator = () -> new Translator(environment, code, exits, longestDelay);
        Engine engine = new Engine(processor, stack, code, exits, translator, translationThreshold, jumps);
        if (monitor != null && state != null) {
            state.start(monitor);
        }
        Fault fault = execute(engine, processor, stack, gate);
        if (fault != null && state != null) {
            state.fail(fault);
        }

        long cycles = measurement == null ? processor.cycle : measurement.cycles();
        Profile counts = profiler == null ? null : profiler.profile(procedures, cycles);
        if (fault != null) {
            int address = fault.address(processor.pc);
            throw new SimulationException(
                    "runtime error in " + procedures.describe(address, fault::pointsTo) + ", cycle " + processor.cycle
                            + ": " + fault.getMessage(),
                    Backtrace.of(stack, procedures, fault, address),
                    counts,
                    fault);
        }
        if (measurement != null) {
            measurement.requireCycles();
        }
        long status = RuntimeGlobals.variable(environment, program, RuntimeGlobals.EXIT_STATUS, 32)
                .apply(0, 0, 0);
        return new SimulationResult(cycles, (int) status, counts);
    }

    /** Gives the fault that ended the run, if one did. */
    private @Nullable Fault execute(Engine engine, Processor processor, CallStack stack, int gate) {
        processor.slots[gate] = 1;
        if (measurement != null) {
            measurement.watch(processor, stack, gate);
        }
        CallTree.Recorder recorder = callTree == null
                ? null
                : callTree.new Recorder(processor, stack, measurement == null ? address -> true : measurement::counts);
        if (recorder != null) {
            engine.recordCalls(recorder);
        }
        Fault fault = null;
        try {
            engine.run(maxCycles, interrupted);
            if (listener != null) {
                listener.ends();
            }
        } catch (Fault e) {
            fault = e;
        } catch (Measurement.Complete e) {
            // The return's last delay slot has run.
            processor.cycle++;
        }
        if (recorder != null) {
            recorder.finish();
        }
        if (measurement != null) {
            measurement.finish(processor.cycle);
        }
        return fault;
    }

    private MicroOp[][] decode(InstructionDecoder decoder, Procedures procedures) {
        Legality legality = Legality.of(machine, operations);
        MicroOp[][] code = new MicroOp[program.instructions().size()][];
        for (int address = 0; address < code.length; address++) {
            Instruction instruction = program.instructions().get(address);
            List<String> problems = legality.loadProblems(instruction);
            if (!problems.isEmpty()) {
                throw new ConvoyException("the machine cannot run " + procedures.describe(address, move -> true) + ": "
                        + problems.get(0));
            }
            code[address] = decoder.decode(address, instruction);
        }
        return code;
    }
}

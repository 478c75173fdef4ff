package convoy.hardware.cosim;

import static java.nio.charset.StandardCharsets.UTF_8;

import convoy.common.ConvoyException;
import convoy.common.host.HostCalls;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Program;
import convoy.common.sim.DeviceSettings;
import convoy.common.sim.SimulationException;
import convoy.common.sim.Simulator;
import convoy.common.store.Cache;
import convoy.hardware.netlist.Templates;
import convoy.hardware.rtl.Core;
import convoy.hardware.rtl.RtlFiles;
import convoy.hardware.rtl.UserModules;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A machine's Verilog, built by Verilator. It serves any number of programs, whose memories the harness keeps. */
public final class RtlModel implements AutoCloseable {
    private static final long SHORT_RUN = 500_000;

    private final Core core;
    private final Path directory;
    private final Path executable;

    private RtlModel(Core core, Path directory, Path executable) {
        this.core = core;
        this.directory = directory;
        this.executable = executable;
    }

    /**
     * Builds a model, or takes it from the cache.
     *
     * @param moduleDirectories where the user's modules may lie
     * @param optimize makes the build slower and the runs faster
     */
    public static RtlModel build(
            Machine machine, OperationSet operations, List<Path> moduleDirectories, boolean optimize, Cache cache) {
        Core core = Core.of(withCodeAtZero(machine), operations, megahertz());
        SortedMap<String, byte[]> verilog = RtlFiles.ofCore(core, UserModules.read(core, moduleDirectories));
        verilog.put(
                "tta_harness.sv",
                Templates.fill("harness.sv", Map.of("core", core)).getBytes(UTF_8));
        try {
            Path directory = Files.createTempDirectory("convoy-rtl");
            try {
                return new RtlModel(core, directory, new Verilator(directory, cache).build(verilog, optimize));
            } catch (IOException | RuntimeException e) {
                delete(directory);
                throw e;
            }
        } catch (IOException e) {
            throw new ConvoyException("cannot build the Verilog: " + e.getMessage(), e);
        }
    }

    /** Whether a program is worth an optimized build. What the host will give one is not known, so such a one is. */
    public static boolean runsLong(Machine machine, OperationSet operations, Program program) {
        if (program.procedures().stream().anyMatch(procedure -> procedure.name().equals(HostCalls.TRAP))) {
            return true;
        }
        try {
            new Simulator(machine, operations, program)
                    .streamOutput(OutputStream.nullOutputStream())
                    .maxCycles(SHORT_RUN)
                    .run();
            return false;
        } catch (SimulationException e) {
            return true;
        }
    }

    /** The simulator counts instructions from 0 wherever their space starts, and their addresses travel on the buses. */
    private static Machine withCodeAtZero(Machine machine) {
        List<AddressSpace> spaces = machine.addressSpaces().stream()
                .map(space -> machine.codeSpace().filter(space::equals).isPresent()
                        ? new AddressSpace(
                                space.name(), space.width(), 0, space.maxAddress(), space.shared(), space.ids())
                        : space)
                .toList();
        return new Machine(
                machine.flags(),
                machine.buses(),
                machine.sockets(),
                machine.bridges(),
                machine.functionUnits(),
                machine.registerFiles(),
                spaces,
                machine.controlUnit(),
                machine.immediateUnits(),
                machine.templates(),
                machine.immediateSlots());
    }

    /** The simulator refuses a bad setting, if a program uses a clock. */
    private static int megahertz() {
        try {
            return DeviceSettings.megahertz();
        } catch (ConvoyException badSetting) {
            return Core.DEFAULT_MEGAHERTZ;
        }
    }

    /**
     * Runs a program in the Verilog, while {@code simulation} runs it in the simulator.
     *
     * @param stallSeed chooses the cycles in which the core is stalled; with 0 it never is
     * @throws ConvoyException at the first difference
     * @throws SimulationException if the program fails, and the two agreed until then
     */
    public <T> T compare(Program program, Simulator simulator, int stallSeed, Supplier<T> simulation) {
        try (Comparison comparison = new Comparison(core, program, executable, stallSeed)) {
            simulator.listener(comparison);
            T result;
            try {
                result = simulation.get();
            } catch (SimulationException e) {
                comparison.conclude();
                throw e;
            }
            comparison.conclude();
            return result;
        }
    }

    @Override
    public void close() {
        delete(directory);
    }

    private static void delete(Path directory) {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new ConvoyException("cannot delete " + directory + ": " + e.getMessage(), e);
        }
    }
}

package convoy.ops.cli.program;

import convoy.common.ConvoyException;
import convoy.common.machine.Machine;
import convoy.common.program.Program;
import convoy.common.sim.SimulationException;
import convoy.common.sim.SimulationResult;
import convoy.common.sim.Simulator;
import convoy.common.store.DiskCache;
import convoy.hardware.cosim.RtlModel;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code sim} that run the machine's Verilog beside the simulator. */
final class RtlOptions {
    @Option(
            names = "--rtl",
            description = "Also run the machine's Verilog in Verilator, and compare every bus in every cycle.")
    private boolean wanted;

    @Option(
            names = "--rtl-stalls",
            paramLabel = "SEED",
            description = "As --rtl, and stall the Verilog in random cycles. With the seed 0 it never stalls.")
    private @Nullable Integer stallSeed;

    @Mixin
    private final ModulesOption modules = new ModulesOption();

    /** Gives what the simulation gives, or throws at the first difference. */
    SimulationResult run(
            MachineOption machineOption,
            Machine machine,
            Program program,
            Simulator simulator,
            Supplier<SimulationResult> simulation) {
        if (!wanted && stallSeed == null) {
            if (modules.isGiven()) {
                throw new ConvoyException("--modules needs --rtl");
            }
            return simulation.get();
        }
        var operations = machineOption.operations();
        try (RtlModel model = RtlModel.build(
                machine,
                operations,
                modules.directories(machineOption),
                RtlModel.runsLong(machine, operations, program),
                new DiskCache(DiskCache.defaultDirectory()))) {
            SimulationResult result = model.compare(program, simulator, stallSeed == null ? 0 : stallSeed, simulation);
            System.err.println("The Verilog agrees with the simulator on every bus in every cycle.");
            return result;
        } catch (SimulationException e) {
            System.err.println("The Verilog agrees with the simulator on every bus until the run stops.");
            throw e;
        }
    }
}

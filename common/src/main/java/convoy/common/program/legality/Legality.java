package convoy.common.program.legality;

import convoy.common.machine.Machine;
import convoy.common.machine.MachineIndex;
import convoy.common.operation.OperationSet;
import convoy.common.program.Instruction;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells what makes code illegal for a machine: in hardware, or for OpenASIP's loader and image generator. It says
 * nothing of what the code computes. One instance serves any number of threads.
 */
public final class Legality {
    /** Takes a problem of the instruction at an address. */
    interface Report {
        void add(int address, String problem);
    }

    private final MachineIndex index;
    private final OperationSet operations;
    private final LoadRules loadRules;
    private final HardwareRules hardwareRules;
    private final PipelineRules pipelineRules;
    private final WriteBackRules writeBackRules;

    private Legality(Machine machine, OperationSet operations) {
        this.operations = operations;
        index = new MachineIndex(machine);
        Wiring wiring = new Wiring(machine);
        loadRules = new LoadRules(index, wiring, operations);
        hardwareRules = new HardwareRules(index, wiring);
        pipelineRules = new PipelineRules(index);
        writeBackRules = new WriteBackRules(index);
    }

    public static Legality of(Machine machine, OperationSet operations) {
        return new Legality(machine, operations);
    }

    /**
     * The problems of one procedure, each starting with {@code instruction N: }. Moves must be in their final order,
     * which steers the loader's choice of register ports.
     *
     * @param procedure its name, by which its local jumps refer to it
     */
    public List<String> check(String procedure, List<Instruction> instructions) {
        List<String> problems = new ArrayList<>();
        Report report = (address, problem) -> problems.add("instruction " + address + ": " + problem);
        for (int address = 0; address < instructions.size(); address++) {
            List<String> found = loadProblems(instructions.get(address));
            if (found.isEmpty()) {
                hardwareRules.check(instructions.get(address), found);
            }
            for (String problem : found) {
                report.add(address, problem);
            }
        }
        ControlFlow flow = new ControlFlow(index, operations, procedure, instructions, report);
        pipelineRules.check(instructions, flow, report);
        writeBackRules.check(instructions, flow, report);
        return problems;
    }

    /** Only the reasons for which a simulator refuses to load the instruction. */
    public List<String> loadProblems(Instruction instruction) {
        List<String> problems = new ArrayList<>();
        loadRules.check(instruction, problems);
        return problems;
    }
}

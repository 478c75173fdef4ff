package convoy.explore.design;

import convoy.common.job.MachineFiles;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.OperationKind;
import convoy.explore.machine.Operations;
import convoy.explore.machine.Ports;
import convoy.hardware.cost.HardwareCost;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A machine that has not been measured, with the definitions of its operations. */
public final class Sketch {
    private final Machine machine;
    private final OperationSet known;

    // A search asks for these again and again.
    private @Nullable HardwareCost cost;
    private @Nullable List<String> operationNames;

    public Sketch(Machine machine, OperationSet known) {
        this.machine = machine;
        this.known = known;
    }

    public Machine machine() {
        return machine;
    }

    public OperationSet known() {
        return known;
    }

    public MachineFiles files(String name) {
        return new MachineFiles(name, AdfWriter.write(machine), known);
    }

    public HardwareCost cost() {
        if (cost == null) {
            cost = HardwareCost.of(machine, known);
        }
        return cost;
    }

    Sketch with(Machine changed) {
        return changed.equals(machine) ? this : new Sketch(changed, known);
    }

    Sketch edited(UnaryOperator<Machine> edit) {
        return with(edit.apply(machine));
    }

    /** Each name once, those of the control unit included. */
    List<String> operationNames() {
        if (operationNames == null) {
            operationNames = Ports.units(machine).stream()
                    .flatMap(unit -> unit.operations().stream())
                    .map(UnitOperation::name)
                    .distinct()
                    .toList();
        }
        return operationNames;
    }

    public boolean has(String operation) {
        return operationNames().contains(operation);
    }

    Operation definition(String operation) {
        return Operations.definition(known, operation);
    }

    /**
     * The machine's operations that these are fused from. The compiler fuses only what it has selected, so without a
     * multiplier it would call a routine, and find nothing to fuse.
     */
    List<String> stepsOf(Collection<String> operations) {
        return operations.stream()
                .flatMap(this::steps)
                .distinct()
                .filter(this::has)
                .toList();
    }

    boolean isStep(String operation, String fused) {
        return !definition(fused).semantics().isEmpty() && steps(fused).anyMatch(operation::equals) && has(operation);
    }

    private Stream<String> steps(String operation) {
        return definition(operation).semantics().stream()
                .flatMap(graph -> graph.steps().stream())
                .map(Dag.Step::operation);
    }

    OperationKind kind(String operation) {
        return known.find(operation)
                .map(found -> OperationKind.of(found, known))
                .orElse(OperationKind.OPAQUE);
    }

    /** Whether the search must leave an operation where it is: it has state, or it reaches outside the core. */
    boolean isFixed(FunctionUnit unit, String operation) {
        return switch (kind(operation)) {
            case DEVICE, OPAQUE -> true;
            case MEMORY ->
                !definition(operation).sharesStateWith().isEmpty()
                        || definition(operation).has(Operation.Property.SIDE_EFFECTS)
                        || machine.dataSpace(0)
                                .filter(space -> space.name().equals(unit.addressSpace()))
                                .isEmpty();
            default -> false;
        };
    }

    /** Those in which the compiler keeps words. */
    List<RegisterFile> files() {
        return machine.registerFiles().stream()
                .filter(file -> file.allocatable() && file.width() >= machine.wordBits())
                .toList();
    }
}

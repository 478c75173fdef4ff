package convoy.backend.select;

import convoy.backend.mir.Block;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.common.job.CodeModel;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Uses an operation of the user's wherever the code computes what one of its DAGs does.
 *
 * <p>This comes late, when the loop passes have seen the sums that they need, and have made others. Only DAGs that would
 * not last so long are also looked for early.
 */
public final class SelectCustomOperations {
    /** The code of a larger DAG would mislead unrolling and if-conversion about the size of its block. */
    private static final int MAX_LATE_SIZE = 16;

    private static final Set<List<Operation.Property>> ONE_ACCESS =
            Set.of(List.of(Operation.Property.READS_MEMORY), List.of(Operation.Property.WRITES_MEMORY));

    private final InstructionInfo machine;
    private final Branches branches;
    private final List<DagPattern> early = new ArrayList<>();
    private final List<DagPattern> late = new ArrayList<>();

    public SelectCustomOperations(InstructionInfo machine, CodeModel codeModel) {
        this.machine = machine;
        this.branches = new Branches(machine, codeModel);
        for (Operation definition : machine.target.operations().custom()) {
            MachineOp operation = machine.named(definition.name());
            if (operation != null && worksOnWords(definition, operation)) {
                definition.semantics().forEach(dag -> add(operation, definition, dag));
            }
        }
        early.sort(Comparator.comparingInt(pattern -> -pattern.size()));
        late.sort(Comparator.comparingInt(pattern -> -pattern.size()));
    }

    private void add(MachineOp operation, Operation definition, Dag dag) {
        late.addAll(DagPattern.legal(machine, branches, operation, definition, dag));
        if (definition.isPure()) {
            boolean expands = dag.steps().stream()
                    .map(Dag.Step::operation)
                    .anyMatch(step -> machine.named(step) == null && !step.equals(machine.nameOf(Op.SELECT)));
            DagPattern.generic(machine, operation, definition, dag).stream()
                    .filter(pattern -> expands || pattern.size() > MAX_LATE_SIZE)
                    .forEach(early::add);
        }
    }

    /** Whether it gives one result or is a store, has no other effect, and no operand or port is narrower than a word. */
    private boolean worksOnWords(Operation definition, MachineOp operation) {
        int bits = machine.target.wordBits();
        boolean accesses = ONE_ACCESS.contains(definition.properties())
                && definition.sharesStateWith().isEmpty();
        return (definition.isPure() || accesses)
                && definition.outputs().size() == (definition.has(Operation.Property.WRITES_MEMORY) ? 0 : 1)
                && definition.operands().allMatch(operand -> operand.elementWidth() == bits)
                && operation.implementations().stream()
                        .flatMapToInt(
                                unit -> IntStream.concat(Arrays.stream(unit.inputs()), Arrays.stream(unit.outputs())))
                        .allMatch(port -> machine.target.network().banks()[port].width() >= bits);
    }

    /** For code that is not yet legal. */
    public void selectEarly(MirFunction function) {
        select(function, early, false);
    }

    /** For legal code whose accesses have been located. */
    public void select(MirFunction function) {
        select(function, late, true);
    }

    private void select(MirFunction function, List<DagPattern> patterns, boolean legal) {
        if (patterns.isEmpty()) {
            return;
        }
        function.tidy();
        Covering covering = new Covering(function, machine, patterns, legal);
        for (Block block : function.blocks) {
            // From the last node back, so that the largest expressions are taken first.
            for (int i = block.nodes.size() - 1; i >= 0; i--) {
                Node node = block.nodes.get(i);
                block.nodes.set(i, covering.replacement(node, block.nodes.subList(0, i)));
            }
            block.nodes.removeIf(covering::isSunk);
        }
        function.tidy();
    }
}

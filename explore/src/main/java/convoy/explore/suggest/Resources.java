package convoy.explore.suggest;

import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Latencies;
import convoy.explore.machine.Ports;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * As much of a machine as an estimate of a block's cycles needs.
 *
 * @param operations by name
 * @param graphs what the compiler fuses, with the name of the operation that it becomes
 */
record Resources(int buses, int delaySlots, String select, Map<String, Timing> operations, Map<Graph, String> graphs) {
    /** {@code units} has a bit for each unit with the operation, or none if that is not known yet. */
    record Timing(int latency, long units) {}

    static Resources of(Machine machine, OperationSet known) {
        Map<String, Timing> operations = new HashMap<>();
        List<FunctionUnit> units = Ports.units(machine);
        for (int i = 0; i < units.size(); i++) {
            for (UnitOperation operation : units.get(i).operations()) {
                operations.merge(
                        operation.name(),
                        new Timing(Math.max(1, Latencies.of(operation)), 1L << i),
                        (a, b) -> new Timing(Math.min(a.latency, b.latency), a.units | b.units));
            }
        }
        Map<Graph, String> graphs = new HashMap<>(Idioms.of(machine.wordBits()));
        for (Operation operation : known.custom()) {
            for (Dag dag : operations.containsKey(operation.name()) ? operation.semantics() : List.<Dag>of()) {
                if (!dag.steps().isEmpty() && dag.steps().size() <= Cuts.MAX_STEPS) {
                    graphs.put(Graph.of(dag), operation.name());
                }
            }
        }
        graphs.values().retainAll(operations.keySet());
        ControlUnit control = machine.controlUnit();
        return new Resources(
                machine.buses().size(),
                control == null ? 0 : control.delaySlots(),
                machine.wordBits() == Long.SIZE ? "select64" : "select",
                operations,
                graphs);
    }

    boolean has(String operation) {
        return operations.containsKey(operation);
    }

    Resources with(Candidate candidate, Timing timing) {
        Map<String, Timing> more = new HashMap<>(operations);
        candidate.operations().forEach(operation -> more.put(operation.name(), timing));
        Map<Graph, String> fused = new HashMap<>(graphs);
        fused.putAll(candidate.graphs());
        return new Resources(buses, delaySlots, select, more, fused);
    }
}

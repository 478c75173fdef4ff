package convoy.common.sim;

import convoy.common.program.FunctionNames;
import convoy.common.program.Move;
import convoy.common.program.ProcedureMap;
import convoy.common.program.Program;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Finds out whether a function also runs inside other procedures, where a measurement would miss it. */
final class InlinedCopies {
    private InlinedCopies() {}

    /** Why the calls of the procedures at these entries may not be all of the function's. */
    static Optional<String> doubt(Measure measure, Program program, BitSet entries) {
        ProcedureMap procedures = new ProcedureMap(program);
        Set<String> ownNames = new HashSet<>();
        Map<String, String> hosts = new TreeMap<>();
        Set<Integer> inlinable = Set.copyOf(program.inlinable());
        BitSet withLines = new BitSet();
        for (int address = 0; address < program.instructions().size(); address++) {
            Program.CodeLabel procedure = procedures.at(address);
            for (Move move : program.instructions().get(address).moves()) {
                for (Move.SourceLine frame = move.line(); frame != null; frame = frame.inlinedAt()) {
                    withLines.set(procedure.address(), !frame.function().isEmpty());
                    if (!entries.get(procedure.address())) {
                        hosts.putIfAbsent(frame.function(), procedure.name());
                    } else if (frame.inlinedAt() == null
                            && !frame.function().isEmpty()
                            && inlinable.contains(procedure.address())) {
                        ownNames.add(frame.function());
                    }
                }
            }
        }
        Optional<String> seen = hosts.entrySet().stream()
                .filter(host -> ownNames.contains(host.getKey()) || measure.covers(host.getKey()))
                .map(host -> "it was inlined into " + FunctionNames.readable(host.getValue()))
                .findFirst();
        boolean unseen = inlinable.stream().anyMatch(entry -> entries.get(entry) && !withLines.get(entry));
        return seen.or(() -> unseen ? Optional.of("some of its calls may have been inlined") : Optional.empty());
    }
}

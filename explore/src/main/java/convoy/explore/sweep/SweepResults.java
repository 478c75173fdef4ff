package convoy.explore.sweep;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of a sweep, and what only the comparison of them shows. */
public final class SweepResults {
    /** How a run's output compares with the same program's on the other machines. */
    public enum Match {
        /** It is the most common output. */
        SAME,
        /** Another output is the most common. */
        DIFFERS,
        /** No output is more common than all others, or a clock may explain the difference. */
        DISPUTED
    }

    private final List<String> programs;
    private final List<Row> rows;
    private final Map<String, String> commonOutputs = new HashMap<>();

    /** The programs have distinct names. The rows go machine by machine, and have the programs' order in each. */
    public SweepResults(List<String> programs, List<Row> rows) {
        this.programs = List.copyOf(programs);
        this.rows = List.copyOf(rows);
        Map<String, Map<String, Integer>> votes = new HashMap<>();
        for (Row row : rows) {
            if (row.result() instanceof Row.Ran ran) {
                votes.computeIfAbsent(row.program(), unused -> new HashMap<>()).merge(ran.output(), 1, Integer::sum);
            }
        }
        votes.forEach((program, counts) -> {
            Map.Entry<String, Integer> winner = Collections.max(counts.entrySet(), Map.Entry.comparingByValue());
            if (Collections.frequency(counts.values(), winner.getValue()) == 1) {
                commonOutputs.put(program, winner.getKey());
            }
        });
    }

    public List<String> programs() {
        return programs;
    }

    public List<Row> rows() {
        return rows;
    }

    /** For each machine, its rows. */
    public List<List<Row>> byMachine() {
        List<List<Row>> machines = new ArrayList<>();
        for (int first = 0; first < rows.size(); first += programs.size()) {
            machines.add(rows.subList(first, first + programs.size()));
        }
        return machines;
    }

    /** The names of the varied properties. */
    public List<String> varied() {
        return rows.isEmpty() ? List.of() : List.copyOf(rows.get(0).settings().keySet());
    }

    public Match match(String program, Row.Ran ran) {
        String common = commonOutputs.get(program);
        if (common == null) {
            return Match.DISPUTED;
        }
        if (common.equals(ran.output())) {
            return Match.SAME;
        }
        return ran.timed() ? Match.DISPUTED : Match.DIFFERS;
    }
}

package convoy.explore.sweep;

import convoy.common.ConvoyException;
import convoy.common.job.MachineFiles;
import convoy.common.measure.Outcome;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Subject;
import convoy.explore.measure.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gathers the evidence for each row's bottleneck: its neighbours in the sweep, and trials with a suspect relieved. */
final class Diagnosis {
    /** A row whose neighbour saves this much has its answer, and leaves the trials to others. */
    private static final double CLEAR_GAIN = 0.1;

    /** One more compile and run. */
    record Trial(Row row, Row.Ran ran, Suspect suspect) {
        /** Empty if the changed machine does not run the program as the row's does. */
        Optional<Relief> run(Bench bench, Workload program) throws InterruptedException {
            MachineFiles files = row.candidate().files();
            Subject relieved;
            try {
                relieved = Subject.of(
                        files.name(),
                        suspect.relieve(files.machine(), files.operations()),
                        files.operations(),
                        bench.toolchain());
            } catch (ConvoyException doesNotFit) {
                return Optional.empty();
            }
            if (!(bench.measure(program, relieved).outcome() instanceof Outcome.Run run && ran.accepts(run.output()))) {
                return Optional.empty();
            }
            List<String> edits = suspect.settings().stream()
                    .map(setting -> "--set " + setting)
                    .toList();
            return Optional.of(
                    new Relief(suspect.resource(), suspect.change(), edits, Relief.saving(ran.cycles(), run.cycles())));
        }
    }

    private final SweepResults results;
    private final Neighbours neighbours;
    private final IdentityHashMap<Row, List<Relief>> tried = new IdentityHashMap<>();

    Diagnosis(SweepResults results) {
        this.results = results;
        neighbours = new Neighbours(results.rows());
    }

    /** At most so many trials, for the most interesting machines first. What a neighbour shows is not tried again. */
    List<Trial> plan(int budget) {
        List<Trial> trials = new ArrayList<>();
        List<List<Row>> machines = Front.byInterest(results);
        int front = Front.of(results).size();
        Iterator<Row> rows = Stream.concat(
                        inTurns(machines.subList(0, front)), inTurns(machines.subList(front, machines.size())))
                .iterator();
        while (trials.size() < budget && rows.hasNext()) {
            Row row = rows.next();
            if (row.result() instanceof Row.Ran ran) {
                Map<String, Relief> shown = neighbours.of(row, ran);
                Suspect.of(row.candidate().files().machine(), ran.usage()).stream()
                        .filter(suspect -> isOpen(suspect, shown))
                        .limit(budget - trials.size())
                        .forEach(suspect -> trials.add(new Trial(row, ran, suspect)));
            }
        }
        return trials;
    }

    /** Only of emulation does a profile tell how much there is to gain. */
    private static boolean isOpen(Suspect suspect, Map<String, Relief> neighbours) {
        double best =
                neighbours.values().stream().mapToDouble(Relief::gain).max().orElse(0);
        return suspect.ranges().stream().anyMatch(range -> !neighbours.containsKey(range.name()))
                && (best < CLEAR_GAIN
                        || (suspect.resource() == Relief.Resource.EMULATION && suspect.pressure() > best));
    }

    /** Each machine's longest run, then each one's next, so that one machine's programs do not use up the budget. */
    private Stream<Row> inTurns(List<List<Row>> machines) {
        Comparator<Row> byCycles =
                Comparator.comparingLong(row -> row.result() instanceof Row.Ran ran ? ran.cycles() : 0);
        List<List<Row>> sorted = machines.stream()
                .map(rows -> rows.stream().sorted(byCycles.reversed()).toList())
                .toList();
        return IntStream.range(0, results.programs().size())
                .boxed()
                .flatMap(turn -> sorted.stream().map(rows -> rows.get(turn)));
    }

    void add(Trial trial, Relief relief) {
        tried.computeIfAbsent(trial.row(), unused -> new ArrayList<>()).add(relief);
    }

    /** The rows with their evidence. */
    SweepResults results() {
        return new SweepResults(
                results.programs(), results.rows().stream().map(this::diagnosed).toList());
    }

    private Row diagnosed(Row row) {
        if (!(row.result() instanceof Row.Ran ran)) {
            return row;
        }
        List<Relief> reliefs = Stream.concat(
                        neighbours.of(row, ran).values().stream(), tried.getOrDefault(row, List.of()).stream())
                .sorted(Comparator.comparingDouble(Relief::gain).reversed())
                .toList();
        return new Row(
                row.candidate(),
                row.cost(),
                row.program(),
                new Row.Ran(ran.cycles(), ran.instructions(), ran.output(), ran.timed(), ran.usage(), reliefs));
    }
}

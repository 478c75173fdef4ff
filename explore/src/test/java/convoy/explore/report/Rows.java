package convoy.explore.report;

import convoy.common.measure.Outcome;
import convoy.explore.machine.Cost;
import convoy.explore.sweep.Row;
import convoy.explore.sweep.Usage;
import java.util.List;
import java.util.Map;

/** Rows with chosen figures. */
final class Rows {
    /** {@code narrow} is on the front only by instruction width, and {@code wrong} would beat all if its output counted. */
    static final List<Row> MIXED = List.of(
            ran("small", "fir.c", 9000, 20, 60, "right"),
            failed("broken", "fir.c", Outcome.Stage.MACHINE, "it has no bus"),
            ran("large", "fir.c", 1000, 100, 200, "right"),
            ran("narrow", "fir.c", 8000, 50, 40, "right"),
            ran("wrong", "fir.c", 500, 10, 30, "wrong"),
            ran("medium", "fir.c", 3000, 40, 90, "right"));

    private Rows() {}

    static Row ran(String machine, String program, long cycles, int connections, int bits, String output) {
        Usage.Share alu = new Usage.Share("alu", 0.9);
        Usage usage = new Usage(
                new Usage.Bottleneck(Usage.Limit.UNIT, alu),
                List.of(new Usage.Share("B0", 0.5)),
                List.of(alu),
                List.of(new Usage.Share("rf read", 0.25)));
        return new Row(
                machine,
                Map.of(),
                new Cost(bits, connections, 1, 9, 1, 16),
                program,
                new Row.Ran(cycles, 300, output, false, usage));
    }

    static Row failed(String machine, String program, Outcome.Stage stage, String reason) {
        return new Row(machine, Map.of(), null, program, new Row.Failed(stage, reason));
    }
}

package convoy.explore.report;

import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.measure.Outcome;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Cost;
import convoy.explore.machine.Examples;
import convoy.explore.measure.Activity;
import convoy.explore.sweep.Candidate;
import convoy.explore.sweep.Relief;
import convoy.explore.sweep.Row;
import convoy.explore.sweep.Usage;
import convoy.hardware.cost.HardwareCost;
import convoy.hardware.cost.Part;
import java.util.List;
import java.util.Map;

/** Rows with chosen figures. */
final class Rows {
    static final Machine MACHINE = Examples.named("minimal");
    static final byte[] ADF = AdfWriter.write(MACHINE);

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
        Usage usage = new Usage(
                List.of(new Usage.Share("B0", 0.5)),
                List.of(new Usage.Share("alu", 0.9)),
                List.of(new Usage.Share("rf read", 0.25)),
                List.of(),
                Activity.mean(MACHINE, List.of()).packed());
        List<Relief> reliefs = List.of(
                new Relief(Relief.Resource.UNIT, "another alu", List.of("--set copies.alu=2"), 0.31),
                new Relief(Relief.Resource.BUSES, "buses=2", List.of(), -0.01));
        return new Row(
                candidate(machine),
                new Cost(hardware(connections, bits), connections, 1, 9, 1, 16),
                program,
                new Row.Ran(cycles, 300, output, false, usage, reliefs));
    }

    static Row failed(String machine, String program, Outcome.Stage stage, String reason) {
        return new Row(candidate(machine), null, program, new Row.Failed(stage, reason));
    }

    /** Twenty LUTs for each connection. */
    private static HardwareCost hardware(int connections, int bits) {
        var all = new HardwareCost.Component(Part.Kind.INTERCONNECT, "", 20 * connections, 500, 2);
        return new HardwareCost(List.of(all), 6.25, List.of(), 3, bits, List.of());
    }

    private static Candidate candidate(String name) {
        return new Candidate(name, Map.of(), OperationSet.BASE, () -> ADF);
    }
}

package convoy.explore.design;

import convoy.explore.measure.Bench;
import convoy.explore.measure.Subject;
import convoy.explore.measure.Workload;
import convoy.explore.suggest.Proposal;
import convoy.explore.suggest.Proposals;
import java.util.List;

/** The operations that the programs' data flow suggests, as mutations. */
final class NewOperations {
    private static final String FILE = "candidate.adf";

    private NewOperations() {}

    /** The best first. This takes about as long as two trials. */
    static List<Mutation> of(DesignPoint point, Bench bench, List<Workload> programs) throws InterruptedException {
        return Proposals.of(bench, programs, Subject.of(point.sketch().files(FILE), bench.toolchain())).stream()
                .map(NewOperations::adding)
                .toList();
    }

    private static Mutation adding(Proposal proposal) {
        return new Mutation(Mutation.Kind.NEW_OPERATION, "add " + proposal.name(), proposal.saving(), sketch -> {
            Proposal.Extended grown = proposal.addTo(sketch.machine(), sketch.known(), sketch.cost());
            return new Sketch(grown.machine(), grown.known());
        });
    }
}

package convoy.explore.suggest;

import convoy.common.operation.OperationSet;
import convoy.explore.measure.Bench;
import convoy.explore.measure.Subject;
import convoy.explore.measure.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Proposes operations by estimates alone, for a search that does its own measuring. */
public final class Proposals {
    private static final int MOST = 8;

    private Proposals() {}

    /**
     * The best first. Each one's figures are for the machine with those before it. Throws unless every program runs on the
     * machine.
     */
    public static List<Proposal> of(Bench bench, List<Workload> workloads, Subject subject)
            throws InterruptedException {
        OperationSet known = subject.files().operations();
        Ranking ranking;
        try (Runs runs = new Runs(bench, subject, workloads, 1)) {
            ranking = new Ranking(subject.machine(), known, runs.survey(subject, runs.onStart()), Integer.MAX_VALUE);
        }
        List<Proposal> proposals = new ArrayList<>();
        while (proposals.size() < MOST) {
            Optional<Ranking.Choice> choice = ranking.best();
            if (choice.isEmpty()) {
                break;
            }
            proposals.add(choice.get().proposal());
            Placement placement = choice.get().placement();
            ranking.adopt(placement.machine(), placement.known());
        }
        return proposals;
    }
}

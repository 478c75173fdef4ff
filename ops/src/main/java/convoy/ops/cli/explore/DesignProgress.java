package convoy.ops.cli.explore;

import convoy.common.job.Diagnostic;
import convoy.explore.design.DesignPoint;
import convoy.explore.design.Designer;
import convoy.explore.design.Evaluator;
import convoy.ops.cli.console.Console;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Shows how far a search is, and the best machine so far. */
final class DesignProgress implements Designer.Listener, AutoCloseable {
    private final Console console;
    private final StatusLine status;
    private final Designer.Settings settings;
    private final boolean logsTrials;
    private final List<DesignPoint> points = new ArrayList<>();
    private boolean warned;

    DesignProgress(Console console, Designer.Settings settings, boolean logsTrials) {
        this.console = console;
        this.settings = settings;
        this.logsTrials = logsTrials;
        status = new StatusLine(console);
        status.show("measuring the starting machine");
    }

    @Override
    public void finished(Designer.Trial trial) {
        Optional.ofNullable(trial.point()).ifPresent(points::add);
        DesignPoint best = points.isEmpty() ? null : settings.goal().choose(points);
        if (logsTrials) {
            console.print(new Diagnostic(Diagnostic.Severity.NOTE, trial.toString()));
        }
        Evaluator.Refused refusal = trial.refusal();
        if (refusal != null && refusal.isWrongOutput() && !warned) {
            warned = true;
            console.print(new Diagnostic(
                    Diagnostic.Severity.WARNING,
                    refusal.getMessage()
                            + " on some machines, which are left out; it may rely on undefined behaviour"));
        }
        status.show("trial " + trial.number() + " of " + settings.trials()
                + (best == null ? "" : (settings.goal().isMetBy(best) ? "; best: " : "; nearest: ") + best));
    }

    @Override
    public void close() {
        status.close();
    }
}

package convoy.ops.cli.explore;

import convoy.explore.sweep.Row;
import convoy.explore.sweep.Sweep;
import convoy.ops.cli.console.Console;

/** Shows how far a sweep has come: first with its rows, then with its trials. */
final class SweepProgress implements Sweep.Listener, AutoCloseable {
    private final ProgressBar bar;
    private final StatusLine status;

    SweepProgress(Console console, int rows) {
        bar = new ProgressBar(rows, System::nanoTime);
        status = new StatusLine(console);
        status.show(bar.line());
    }

    @Override
    public void finished(Row row, boolean remembered) {
        bar.advance(row.result() instanceof Row.Ran, remembered);
        status.show(bar.line());
    }

    @Override
    public void tried(int done, int trials) {
        status.show("looking for bottlenecks: " + done + " of " + trials + " trials done");
    }

    int remembered() {
        return bar.remembered();
    }

    @Override
    public void close() {
        status.close();
    }
}

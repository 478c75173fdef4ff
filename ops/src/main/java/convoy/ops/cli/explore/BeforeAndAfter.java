package convoy.ops.cli.explore;

import java.util.Locale;

/** A table of figures before and after a change of the machine. */
final class BeforeAndAfter {
    private final StringBuilder text = new StringBuilder(String.format(Locale.ROOT, "%12s %12s\n", "before", "after"));

    BeforeAndAfter add(long before, long after, String what) {
        double percent = before == 0 ? 0 : 100.0 * (after - before) / before;
        text.append(String.format(Locale.ROOT, "%12d %12d %+7.1f%%  %s\n", before, after, percent, what));
        return this;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}

package convoy.explore.profile;

import convoy.common.sim.Profile;
import convoy.explore.profile.CallProfile.Call;
import convoy.explore.profile.CallProfile.FunctionCost;
import convoy.explore.profile.Places.Frame;
import java.util.List;
import java.util.Locale;

/** What {@code sim --profile} prints. */
public final class TextProfile {
    /** Functions below this part of the cycles are listed without their callers and callees. */
    private static final double DETAILED_SHARE = 0.01;

    private static final int MAX_CALLS_LISTED = 8;

    private final CallProfile profile;
    private final StringBuilder text = new StringBuilder();

    private TextProfile(CallProfile profile) {
        this.profile = profile;
    }

    /** {@code usage} is of the same run. */
    public static String of(CallProfile profile, Profile usage) {
        TextProfile writer = new TextProfile(profile);
        writer.table(
                "cycles by function",
                usage.procedures().stream()
                        .map(row ->
                                new Profile.Count(profile.places.overloads.nameOfProcedure(row.name()), row.count()))
                        .toList());
        writer.callGraph();
        writer.table(
                "cycles by source line",
                profile.lines.entrySet().stream()
                        .map(line -> new Profile.Count(line.getKey().toString(), line.getValue().cycles))
                        .toList());
        writer.table(
                "emulation by cause",
                profile.emulation.entrySet().stream()
                        .map(caused -> new Profile.Count(
                                writer.describe(caused.getKey()) + ": " + String.join(", ", caused.getValue().routines),
                                caused.getValue().cycles))
                        .toList());
        return writer.text + usage.machineReport();
    }

    private void table(String title, List<Profile.Count> rows) {
        text.append(Profile.table(
                title,
                CallProfile.descending(rows, Profile.Count::count).stream()
                        .filter(row -> row.count() > 0)
                        .toList(),
                profile.cycles()));
    }

    private void callGraph() {
        text.append("cycles with callees:\n");
        row("total", "", "own", "calls", "function");
        for (FunctionCost cost : profile.functions()) {
            String name = profile.nameOf(cost.function) + (cost.isInlined() ? " (inlined)" : "");
            row(cost.total, share(cost.total), cost.own, count(cost.calls()), name);
            if (cost.total >= DETAILED_SHARE * profile.cycles()) {
                calls(cost.callers, true);
                calls(cost.callees, false);
            }
        }
        if (profile.tree.cyclesWithoutCallers() > 0) {
            text.append("the run had too many chains of calls, so the callers of " + profile.tree.cyclesWithoutCallers()
                    + " cycles are not known\n");
        }
    }

    private void calls(List<Call> calls, boolean incoming) {
        List<Call> sorted = CallProfile.descending(calls, call -> call.cycles);
        for (Call call : sorted.subList(0, Math.min(sorted.size(), MAX_CALLS_LISTED))) {
            Frame caller = call.site.caller();
            String at = CallProfile.hasLine(caller) ? " at " + caller.line() : "";
            row(
                    call.cycles,
                    "",
                    "",
                    count(call.count),
                    (incoming
                                    ? "    from " + profile.nameOf(caller.function())
                                    : "    to " + profile.nameOf(call.site.callee()))
                            + at);
        }
        if (sorted.size() > MAX_CALLS_LISTED) {
            row("", "", "", "", (incoming ? "    from " : "    to ") + (sorted.size() - MAX_CALLS_LISTED) + " more");
        }
    }

    private String describe(Frame frame) {
        return profile.nameOf(frame.function()) + (CallProfile.hasLine(frame) ? " at " + frame.line() : "");
    }

    private static String count(long calls) {
        return calls == 0 ? "" : Long.toString(calls);
    }

    private String share(long cycles) {
        return String.format(Locale.ROOT, "%.1f%%", 100.0 * cycles / Math.max(1, profile.cycles()));
    }

    private void row(Object total, String share, Object own, String calls, String name) {
        text.append(String.format(Locale.ROOT, "%14s %7s %13s %11s  %s\n", total, share, own, calls, name));
    }
}

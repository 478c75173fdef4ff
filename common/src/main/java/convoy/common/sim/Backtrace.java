package convoy.common.sim;

import java.util.ArrayList;
import java.util.List;

/** The calls that led to a runtime error, as lines of text, innermost first. */
final class Backtrace {
    private static final int INNERMOST_SHOWN = 24;
    private static final int OUTERMOST_SHOWN = 8;

    /** Frames in a row that are at one address, as those of a recursive function are. */
    private record Run(int address, int frames) {}

    private Backtrace() {}

    /** Each line starts with a line break. The start-up code is left out. */
    static String of(CallStack stack, Procedures procedures, Fault fault, int address) {
        List<Run> callers = callers(stack, Math.min(stack.depth(), fault.depth()) - 2);
        List<String> lines = new ArrayList<>(procedures.frames(address, fault::pointsTo));
        for (int i = 0; i < callers.size(); i++) {
            int end = callers.size() - OUTERMOST_SHOWN;
            if (i == INNERMOST_SHOWN && i + 1 < end) {
                lines.add("... "
                        + callers.subList(i, end).stream()
                                .mapToLong(Run::frames)
                                .sum() + " more frames");
                i = end;
            }
            Run run = callers.get(i);
            lines.addAll(procedures.frames(run.address(), Transfers::isJumpOrCall));
            if (run.frames() > 1) {
                lines.add("... the same call, " + run.frames() + " deep");
            }
        }
        if (stack.forgotten() > 0) {
            lines.add("... and " + stack.forgotten() + " frames in the middle that were not kept");
        }
        return "\n    " + String.join("\n    ", lines);
    }

    private static List<Run> callers(CallStack stack, int innermost) {
        List<Run> runs = new ArrayList<>();
        for (int index = innermost; index >= 0; index--) {
            CallStack.Frame frame = stack.frame(index);
            int last = runs.size() - 1;
            if (last >= 0 && runs.get(last).address() == frame.address()) {
                runs.set(last, new Run(frame.address(), runs.get(last).frames() + 1));
            } else if (index > 0 || !frame.procedure().name().equals("_start")) {
                runs.add(new Run(frame.address(), 1));
            }
        }
        return runs;
    }
}

package convoy.common.sim;

import convoy.common.program.Program;
import java.util.BitSet;
import java.util.Locale;
import java.util.LongSummaryStatistics;

/** Times the calls of a measured function in one run. A call from within the function is part of the outer one. */
public final class Measurement {
    /** Ends the run when the last call that was asked for returns. */
    static final class Complete extends RuntimeException {
        private static final long serialVersionUID = 1;

        Complete() {
            super(null, null, false, false);
        }
    }

    private final Measure measure;
    private final BitSet entries = new BitSet();
    private final LongSummaryStatistics ended = new LongSummaryStatistics();

    /** The depth of the stack in the call that is being timed, or 0 outside one. */
    private int depth;

    private long start;
    private long runCycles;

    /** Throws if the program's cycles cannot be told apart from the function's. */
    public Measurement(Measure measure, Program program) {
        this.measure = measure;
        measure.proceduresIn(program).forEach(procedure -> entries.set(procedure.address()));
        InlinedCopies.doubt(measure, program, entries).ifPresent(reason -> {
            throw measure.refusal(reason + "; compile it with 'cc --measure " + measure.function() + "'");
        });
    }

    public Measure measure() {
        return measure;
    }

    /** With those of a call that the end of the run has cut short. */
    public long cycles() {
        return ended.getSum() + (isOpen() ? runCycles - start : 0);
    }

    /** Those that have ended. */
    public long calls() {
        return ended.getCount();
    }

    /** Lines for people and scripts, in the form of {@code --stats}. */
    public String report() {
        String each = calls() == 0
                ? ""
                : String.format(
                        Locale.ROOT,
                        "cycles per call: %.1f (%d to %d)\n",
                        ended.getAverage(),
                        ended.getMin(),
                        ended.getMax());
        return "calls: " + calls() + (isOpen() ? ", and one that had not returned" : "") + "\n" + each + "whole run: "
                + runCycles + "\n";
    }

    boolean isOpen() {
        return depth > 0;
    }

    /** Starts to follow a run. The {@code gate} slot holds 1 within the function and 0 outside. */
    void watch(Processor processor, CallStack stack, int gate) {
        depth = entries.get(0) ? 1 : 0;
        processor.slots[gate] = depth;
        stack.listen(new CallStack.Listener() {
            @Override
            public void called(int callSite, int entry) {
                if (!isOpen() && entries.get(entry)) {
                    depth = stack.depth();
                    start = processor.cycle + 1;
                    processor.slots[gate] = 1;
                }
            }

            @Override
            public void unwound(int frames) {
                if (stack.depth() < depth) {
                    depth = 0;
                    ended.accept(processor.cycle + 1 - start);
                    processor.slots[gate] = 0;
                    if (calls() == measure.calls()) {
                        throw new Complete();
                    }
                }
            }

            @Override
            public void forgot(int index, int frames) {
                if (depth > index + frames + 1) {
                    depth -= frames;
                } else if (depth > index) {
                    throw measure.refusal("more than " + CallStack.MAX_DEPTH + " calls are under way at once");
                }
            }
        });
    }

    void finish(long cycles) {
        runCycles = cycles;
    }

    void requireCall() {
        if (calls() == 0 && !isOpen()) {
            throw measure.refusal("the run never called it");
        }
    }
}

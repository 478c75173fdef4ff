package convoy.common.sim;

import convoy.common.program.Program;
import java.util.BitSet;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Times the calls of a measured function in one run. A call from within the function is part of the outer one. Of
 * measured lines it follows the calls that they make, and a {@link LineGate} counts the cycles.
 */
public final class Measurement {
    /** Ends the run when the last call that was asked for returns. */
    static final class Complete extends RuntimeException {
        private static final long serialVersionUID = 1;

        Complete() {
            super(null, null, false, false);
        }
    }

    private final Measure measure;
    private final Program program;
    private final BitSet entries = new BitSet();

    // Of measured lines; otherwise empty.
    private final BitSet instructions = new BitSet();
    private final BitSet callSites = new BitSet();
    private @Nullable LineGate lineGate;

    private final LongSummaryStatistics ended = new LongSummaryStatistics();

    /** The depth of the stack in the call that is being timed, or 0 outside one. */
    private int depth;

    private long start;
    private long runCycles;

    /** Throws if the program's cycles cannot be told apart from the function's. */
    public Measurement(Measure measure, Program program) {
        this.measure = measure;
        this.program = program;
        measure.requireIn(program);
        program.procedures().stream()
                .filter(procedure -> measure.covers(procedure.name()))
                .forEach(procedure -> entries.set(procedure.address()));
        InlinedCopies.doubt(measure, program, entries).ifPresent(reason -> {
            throw measure.refusal(reason + "; compile it with 'cc --measure " + measure.function() + "'");
        });
    }

    public Measure measure() {
        return measure;
    }

    /** With those of a call that the end of the run has cut short. */
    public long cycles() {
        return lineGate != null ? lineGate.cycles() : ended.getSum() + (isOpen() ? runCycles - start : 0);
    }

    /** Those that have ended. */
    public long calls() {
        return ended.getCount();
    }

    /** Lines for people and scripts, in the form of {@code --stats}. */
    public String report() {
        String whole = "whole run: " + runCycles + "\n";
        if (measure.isOfLines()) {
            return whole;
        }
        String each = calls() == 0
                ? ""
                : String.format(
                        Locale.ROOT,
                        "cycles per call: %.1f (%d to %d)\n",
                        ended.getAverage(),
                        ended.getMin(),
                        ended.getMax());
        return "calls: " + calls() + (isOpen() ? ", and one that had not returned" : "") + "\n" + each + whole;
    }

    boolean isOpen() {
        return depth > 0;
    }

    /** Whether an instruction counts at this point of the run. */
    boolean counts(int address) {
        return isOpen() || instructions.get(address);
    }

    /** What lines need in each instruction, ahead of the observers that read the gate. */
    Optional<Observer> observer(Environment environment, int gate) {
        return measure.lines().map(lines -> {
            instructions.or(lines.instructions(program));
            callSites.or(lines.callSites(program, environment.control().unit().name()));
            lineGate = new LineGate(environment, instructions, gate);
            return lineGate;
        });
    }

    /** Starts to follow a run. The {@code gate} slot holds 1 within the measured part and 0 outside. */
    void watch(Processor processor, CallStack stack, int gate) {
        int open = lineGate == null ? gate : lineGate.called;
        depth = entries.get(0) ? 1 : 0;
        processor.slots[open] = depth;
        stack.listen(new CallStack.Listener() {
            @Override
            public void called(int callSite, int entry) {
                if (!isOpen() && (entries.get(entry) || callSites.get(callSite))) {
                    depth = stack.depth();
                    start = processor.cycle + 1;
                    processor.slots[open] = 1;
                }
            }

            @Override
            public void unwound(int frames) {
                if (stack.depth() < depth) {
                    depth = 0;
                    ended.accept(processor.cycle + 1 - start);
                    processor.slots[open] = 0;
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

    void requireCycles() {
        if (cycles() == 0) {
            throw measure.refusal(measure.isOfLines() ? "the run spent no cycle there" : "the run never called it");
        }
    }
}

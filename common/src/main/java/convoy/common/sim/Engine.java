package convoy.common.sim;

import convoy.common.profile.JumpCounts;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The main loop. It interprets, and hands a stretch of code that it enters often to the {@link Translator}. */
final class Engine {
    /** Translated code. It runs cycles from one address on, and leaves the processor at the end of the last. */
    abstract static class Block {
        abstract void run();
    }

    /** How long a run may go without looking whether it was interrupted. */
    private static final int CYCLES_BETWEEN_POLLS = 1 << 14;

    private final Processor processor;
    private final CallStack stack;
    private final MicroOp[][] code;
    private final boolean[] exits;
    private final Supplier<Translator> translators;
    private final int threshold;
    private final @Nullable JumpCounts jumps;
    private final @Nullable Block[] blocks;
    private final int[] entries;
    private @Nullable Translator translator;
    private CallTree.@Nullable Recorder recorder;

    Engine(
            Processor processor,
            CallStack stack,
            MicroOp[][] code,
            boolean[] exits,
            Supplier<Translator> translators,
            int threshold,
            @Nullable JumpCounts jumps) {
        this.processor = processor;
        this.stack = stack;
        this.code = code;
        this.exits = exits;
        this.translators = translators;
        this.threshold = threshold;
        this.jumps = jumps;
        blocks = new Block[code.length];
        entries = new int[code.length];
    }

    void recordCalls(CallTree.Recorder calls) {
        recorder = calls;
    }

    void run(long maxCycles, AtomicBoolean interrupted) {
        boolean running = code.length > 0;
        try {
            while (running) {
                if (interrupted.get()) {
                    throw new Fault("the run was interrupted");
                }
                boolean plain = recorder == null && jumps == null;
                running = (plain && blocks[processor.pc] != null && mayStartBlock(maxCycles))
                        ? runBlocks(maxCycles)
                        : runStretch(maxCycles);
            }
        } finally {
            if (jumps != null) {
                jumps.finish(processor.pc, processor.cycle);
            }
        }
    }

    /** A block cannot start in a jump's delay slots, nor stop at the cycle limit. */
    private boolean mayStartBlock(long maxCycles) {
        return !processor.isJumpPending() && maxCycles - processor.cycle >= Translator.MAX_CYCLES;
    }

    /** The loop in which a long run spends its time: from one translated block straight to the next. */
    private boolean runBlocks(long maxCycles) {
        Processor state = processor;
        CallStack calls = stack;
        @Nullable Block[] translated = blocks;
        long lastStart = Math.min(maxCycles - Translator.MAX_CYCLES, state.cycle + CYCLES_BETWEEN_POLLS);
        for (Block block = translated[state.pc]; block != null; ) {
            block.run();
            int last = state.pc;
            long cycle = state.cycle;
            long next = state.plainJumpTarget();
            if (next < 0 || next >= translated.length || cycle >= lastStart || exits[last]) {
                return advance();
            }
            state.endJump();
            calls.transfer(last, (int) next);
            state.cycle = cycle + 1;
            state.pc = (int) next;
            block = translated[(int) next];
        }
        return true;
    }

    /** Runs up to the next taken transfer or the end of a block, and tells whether the program goes on. */
    private boolean runStretch(long maxCycles) {
        Block block = mayStartBlock(maxCycles) ? blockAt(processor.pc) : null;
        if (block != null) {
            block.run();
        } else {
            interpret(maxCycles);
        }
        return advance();
    }

    /** Ends the current cycle, and tells whether the program goes on. */
    private boolean advance() {
        Processor state = processor;
        boolean transfers = state.cycle == state.transferCycle;
        long next = transfers ? state.transfer() : state.pc + 1L;
        if (exits[state.pc] || next == code.length) {
            state.cycle++;
            return false;
        }
        if (next < 0 || next > code.length) {
            throw outside(next);
        }
        if (transfers) {
            if (recorder == null) {
                stack.transfer(state.pc, (int) next);
            } else {
                recorder.transfer(state.pc, (int) next);
            }
            if (jumps != null) {
                jumps.transfer(state.pc, next);
            }
        }
        state.cycle++;
        state.pc = (int) next;
        return true;
    }

    private Fault outside(long target) {
        return Fault.ofCall(
                "jump to address " + target + ", outside the program's " + code.length + " instructions",
                processor.jumpOrigin,
                stack.depth());
    }

    private void interpret(long maxCycles) {
        Processor state = processor;
        while (true) {
            if (state.cycle >= maxCycles) {
                throw new Fault("the program did not end within the limit of " + maxCycles + " cycles");
            }
            state.interpret(code[state.pc]);
            if (state.cycle == state.transferCycle || exits[state.pc] || state.pc + 1 == code.length) {
                return;
            }
            state.cycle++;
            state.pc++;
        }
    }

    private @Nullable Block blockAt(int address) {
        if (blocks[address] == null && entries[address] <= threshold && entries[address]++ == threshold) {
            if (translator == null) {
                translator = translators.get();
            }
            blocks[address] = translator.translate(address);
        }
        return blocks[address];
    }
}

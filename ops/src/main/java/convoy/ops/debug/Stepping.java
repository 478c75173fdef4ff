package convoy.ops.debug;

import convoy.common.program.Move;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A step under way, and the rule for where it ends. */
final class Stepping {
    enum Direction {
        INTO,
        OVER,
        OUT
    }

    private final Direction direction;
    private final boolean byCycle;
    private final long cycle;

    /** Of the call that it began in, or of the caller that this has returned to. */
    private int depth;

    /** The line that it began at and the calls that this was inlined at, outermost first. */
    private List<Move.SourceLine> start;

    private boolean returned;

    Stepping(Direction direction, boolean byCycle, long cycle, int depth, Move.@Nullable SourceLine line) {
        this.direction = direction;
        this.byCycle = byCycle && direction != Direction.OUT;
        this.cycle = cycle;
        this.depth = depth;
        start = line == null ? List.of() : outermostFirst(line);
    }

    private static List<Move.SourceLine> outermostFirst(Move.SourceLine line) {
        List<Move.SourceLine> frames = new ArrayList<>(line.frames());
        Collections.reverse(frames);
        return frames;
    }

    void follow(int currentDepth) {
        if (currentDepth < depth) {
            depth = currentDepth;
            start = List.of();
            returned = true;
        }
    }

    /** Whether it ends before an instruction, whatever line that has. */
    boolean endsAt(long currentCycle, int currentDepth) {
        return byCycle
                ? currentCycle > cycle && (direction == Direction.INTO || currentDepth <= depth)
                : direction == Direction.OUT && returned;
    }

    /** Whether it ends where code of a line begins. */
    boolean endsAt(Move.SourceLine line, int currentDepth) {
        if (byCycle || currentDepth > depth) {
            return !byCycle && direction == Direction.INTO;
        }
        List<Move.SourceLine> now = outermostFirst(line);
        return switch (direction) {
            case INTO -> now.size() != start.size() || !agree(now, start.size());
            case OVER -> start.isEmpty() || !agree(now, start.size());
            case OUT -> start.size() > 1 && (now.size() < start.size() || !agree(now, start.size() - 1));
        };
    }

    private boolean agree(List<Move.SourceLine> now, int frames) {
        return now.size() >= frames
                && IntStream.range(0, frames)
                        .allMatch(i -> now.get(i).line() == start.get(i).line()
                                && now.get(i).file().equals(start.get(i).file()));
    }
}

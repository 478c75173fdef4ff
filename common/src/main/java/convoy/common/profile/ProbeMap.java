package convoy.common.profile;

import convoy.common.ConvoyException;
import convoy.common.codec.CodecException;
import convoy.common.codec.RecordCodec;
import convoy.common.program.Program;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Tells how the counts of a procedure's branches follow from those of its instructions. Every compiled program carries
 * these maps, so that it can be profiled as it is.
 *
 * @param calls counts the calls of the procedure
 */
public record ProbeMap(String name, Origin origin, Counter calls, List<Branch> branches) {
    private static final RecordCodec CODEC = new RecordCodec(
            1, List.of(ProbeMap.class, Origin.class, BranchSite.class, Branch.class, Probe.class, Counter.class));

    /** What a {@link Counter} counts. */
    public enum Event {
        /** Executions of the instruction {@code from}. */
        RUN,
        /** Transfers of control after the instruction {@code from}. */
        JUMP,
        /** Those of them that lead to {@code to}. */
        JUMP_TO,
        /** Arrivals from elsewhere in the instructions {@code from} to {@code to}. */
        ENTRY
    }

    /** Its addresses count from the start of the procedure. */
    public record Counter(Event event, int from, int to) {
        long read(JumpCounts counts, int start) {
            if (Math.min(from, to) < 0 || (long) start + Math.max(from, to) >= counts.length()) {
                throw new IllegalArgumentException("a counter lies outside the program");
            }
            return switch (event) {
                case RUN -> counts.runs(start + from);
                case JUMP -> counts.departures(start + from);
                case JUMP_TO -> counts.transfers(start + from, start + to);
                case ENTRY -> counts.entries(start + from, start + to);
            };
        }
    }

    /**
     * Adds {@code factor} times a counter to a way of a branch.
     *
     * @param unrolled how many iterations the loop does at once whose exit this is, or else 1
     */
    public record Probe(int way, Counter counter, int factor, int unrolled) {}

    /** A branch without probes is not to be seen in the code. */
    public record Branch(BranchSite site, List<Probe> probes) {}

    /** As text that can be the name of a symbol. */
    public String encode() {
        return Base64.getEncoder().withoutPadding().encodeToString(CODEC.encode(this));
    }

    /** The profile of a program that has run. Throws if the program has no maps. */
    public static ExecutionProfile profile(Program program, JumpCounts counts) {
        requireIn(program);
        List<ExecutionProfile.Function> functions = new ArrayList<>();
        for (Program.CodeLabel label : program.probeMaps()) {
            try {
                functions.add(CODEC.decode(Base64.getDecoder().decode(label.name()), ProbeMap.class)
                        .read(counts, label.address()));
            } catch (CodecException | IllegalArgumentException e) {
                throw new ConvoyException("the program's map of its branches is damaged; compile it again", e);
            }
        }
        return new ExecutionProfile(counts.cycles(), functions);
    }

    /** Throws unless the program can be profiled. */
    public static void requireIn(Program program) {
        if (program.probeMaps().isEmpty()) {
            throw new ConvoyException("the program has no map of its branches, so it cannot give a profile for the"
                    + " compiler; compile it with this release of 'convoy cc'");
        }
    }

    private ExecutionProfile.Function read(JumpCounts counts, int start) {
        return new ExecutionProfile.Function(
                name,
                origin,
                calls.read(counts, start),
                branches.stream()
                        .map(branch -> new ExecutionProfile.Branch(branch.site(), ways(branch, counts, start)))
                        .toList());
    }

    private static List<Long> ways(Branch branch, JumpCounts counts, int start) {
        if (branch.probes().isEmpty()) {
            return List.of();
        }
        Map<Integer, Map<Integer, Long>> byWay = branch.probes().stream()
                .collect(Collectors.groupingBy(
                        Probe::way,
                        Collectors.groupingBy(
                                Probe::unrolled,
                                Collectors.summingLong(probe ->
                                        probe.factor() * probe.counter().read(counts, start)))));
        // One run of a loop leaves its unrolled version and then the version that does the remaining trips.
        return IntStream.range(0, branch.site().ways())
                .mapToObj(way ->
                        byWay.getOrDefault(way, Map.of()).values().stream().reduce(0L, Math::max))
                .toList();
    }
}

package convoy.explore.suggest;

import convoy.common.machine.Machine;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.sim.Profile;
import convoy.explore.machine.Ports;
import convoy.explore.measure.Activity;
import convoy.explore.suggest.Resources.Timing;
import convoy.hardware.cost.HardwareCost;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates which operation would save the most for its area, on a machine that grows. It works in three steps of rising
 * cost: all graphs by the moves that they save, the best of those by their blocks' cycles, and the best of those with the
 * area and latency that the cost model gives them.
 */
final class Ranking {
    /** A smaller share of the cycles is lost in the luck of scheduling. */
    static final double MIN_SAVING = 0.004;

    private static final int SHORTLIST = 120;

    /** How many candidates are placed for one choice, unless none of them fits. */
    private static final int PLACED = 6;

    /** Added to each area, in LUTs, since an operation also takes an opcode and a trial. */
    private static final int OVERHEAD = 30;

    /** What a DSP block counts as, in LUTs. */
    private static final int DSP = 20;

    /** Guards and pipelining hide most of what a branch or a hardware loop would save in a block by itself. */
    private static final double CONTROL_SAVING = 0.3;

    // A load gets a shorter latency if that adds this share to what it saves, or takes this one from the cycles left.
    private static final double HURRY_OF_SAVING = 0.2;
    private static final double HURRY_OF_REST = 0.02;

    /** What is still believed of a block's estimates after one of them came to nothing. */
    private static final double TRUST_LEFT = 0.7;

    /** A candidate in its place. {@code saving} is a share of the cycles, and {@code luts} the growth. */
    record Choice(Candidate candidate, Placement placement, double saving, int luts) {
        Proposal proposal() {
            return new Proposal(candidate.name(), candidate.operations(), saving, luts, placement.latency());
        }
    }

    /** {@code area} counts DSP blocks too. */
    private record Price(int latency, int area) {}

    private record Entry(
            Candidate candidate, double worth, @Nullable Choice choice) {}

    private final List<HotCode> programs = new ArrayList<>();
    private final HardwareCost start;
    private final int maxLuts;
    private final Map<String, Price> prices = new HashMap<>();
    private final Map<String, Double> corrections = new HashMap<>();
    private final Set<String> refused = new HashSet<>();
    private final Map<Graph, Integer> roughLuts = new HashMap<>();
    private final Map<String, Optional<Placement>> placements = new HashMap<>();
    private final Map<String, Double> emulated = new TreeMap<>();
    private final Map<String, Double> busy = new HashMap<>();
    private Machine machine;
    private OperationSet known;
    private Resources resources;

    /** The programs ran on the machine. It will keep its clock, and stay within so many LUTs. */
    Ranking(Machine machine, OperationSet known, List<Program> programs, int maxLuts) {
        this.machine = machine;
        this.known = known;
        start = HardwareCost.of(machine, known);
        this.maxLuts = maxLuts;
        resources = Resources.of(machine, known);
        survey(machine, known, programs);
    }

    /** Goes on from a machine for which the programs' code is new. */
    void survey(Machine changed, OperationSet operations, List<Program> surveyed) {
        programs.clear();
        surveyed.forEach(program -> programs.add(new HotCode(program, Resources.of(changed, operations))));
        adopt(changed, operations);
        calibrate(surveyed.stream().map(Program::usage).toList());
    }

    /** Goes on from another machine. */
    void adopt(Machine changed, OperationSet operations) {
        machine = changed;
        known = operations;
        resources = Resources.of(machine, known);
        programs.forEach(program -> program.adopt(resources));
        placements.clear();
    }

    /** Takes each program's run on the present machine. */
    void calibrate(List<Profile> usages) {
        double part = 1.0 / usages.size();
        emulated.clear();
        busy.clear();
        for (int i = 0; i < usages.size(); i++) {
            programs.get(i).calibrate(usages.get(i), part);
            BaseCandidates.emulated(new Program(programs.get(i).flow, usages.get(i)), resources, machine.wordBits())
                    .forEach((name, saving) -> emulated.merge(name, part * saving, Double::sum));
            Activity activity = new Activity(machine, usages.get(i));
            machine.functionUnits()
                    .forEach(unit -> busy.merge(unit.name(), part * activity.ofUnit(unit.name()), Double::sum));
        }
    }

    /** Whether the programs' code is another once the machine has this. */
    boolean changesCode(Candidate candidate) {
        return emulated.containsKey(candidate.name());
    }

    /** Never proposes it again. */
    void refuse(Candidate candidate) {
        refused.add(candidate.name());
    }

    /** Learns what a choice really saved. Graphs like one that disappointed are likely to do the same in its blocks. */
    void correct(Choice choice, double saving) {
        double factor = Math.max(0, saving) / choice.saving;
        if (saving < MIN_SAVING && !choice.candidate.graphs().isEmpty()) {
            blocks().filter(block -> choice.candidate.graphs().keySet().stream().anyMatch(block::holds))
                    .forEach(block -> block.trust *= TRUST_LEFT);
        }
        corrections.put(family(choice.candidate), factor * correction(choice.candidate));
    }

    /** Empty if nothing that fits would save anything. */
    Optional<Choice> best() {
        HardwareCost present = HardwareCost.of(machine, known);
        PriorityQueue<Entry> queue = new PriorityQueue<>(Comparator.<Entry>comparingDouble(entry -> -entry.worth)
                .thenComparing(entry -> entry.candidate.name()));
        candidates(maxLuts - present.luts()).forEach((candidate, price) -> {
            double saving = saving(candidate, new Timing(price.latency, 0));
            if (saving >= MIN_SAVING) {
                queue.add(new Entry(candidate, saving / (price.area + OVERHEAD), null));
            }
        });
        int placed = 0;
        for (Entry entry = queue.poll(); entry != null; entry = queue.poll()) {
            if (entry.choice != null) {
                return Optional.of(entry.choice);
            }
            Optional<Entry> exact = placed < PLACED ? place(entry.candidate, present) : Optional.empty();
            exact.ifPresent(queue::add);
            placed += exact.isPresent() ? 1 : 0;
        }
        return Optional.empty();
    }

    private Stream<HotBlock> blocks() {
        return programs.stream().flatMap(program -> program.mined.stream());
    }

    /** With what each cost when it was last placed, or else a guess. */
    private Map<Candidate, Price> candidates(int room) {
        Map<Graph, Double> moves = new LinkedHashMap<>();
        blocks().forEach(block -> block.forEachGraph((graph, saved) -> moves.merge(graph, saved, Double::sum)));
        List<Candidate> base =
                new ArrayList<>(BaseCandidates.modelled(resources, machine.wordBits(), moves::containsKey));
        emulated.keySet().stream()
                .filter(name -> !resources.has(name))
                .forEach(name -> base.add(Candidate.base(List.of(name), Map.of())));
        Map<Candidate, Price> candidates = new LinkedHashMap<>();
        for (Candidate candidate : base) {

            if (isOpen(candidate)) {
                candidates.put(candidate, price(candidate, RoughCost.BASE_OPERATION));
            }
        }
        RoughCost rough = new RoughCost(machine);
        moves.keySet().removeAll(Idioms.of(machine.wordBits()).keySet());
        // Moves are a poor measure where latency counts, so this lets much through.
        moves.values().removeIf(saved -> saved < MIN_SAVING / 2);
        moves.keySet().removeIf(graph -> roughLuts.computeIfAbsent(graph, rough::luts) > room + OVERHEAD);
        moves.replaceAll((graph, saved) -> saved / (roughLuts.getOrDefault(graph, 0) + OVERHEAD));
        moves.entrySet().stream()
                .sorted(Map.Entry.<Graph, Double>comparingByValue().reversed())
                .map(entry -> Candidate.fused(entry.getKey(), machine.wordBits()))
                .filter(this::isOpen)
                .limit(SHORTLIST)
                .forEach(candidate -> {
                    Graph graph = candidate.graphs().keySet().iterator().next();
                    candidates.put(candidate, price(candidate, rough.luts(graph)));
                });
        return candidates;
    }

    /** A user's operation may hide a base one, or have the name of a graph. */
    private boolean isOpen(Candidate candidate) {
        return !refused.contains(candidate.name())
                && candidate.operations().stream()
                        .allMatch(operation -> !resources.has(operation.name())
                                && known.find(operation.name())
                                        .orElse(operation)
                                        .equals(operation));
    }

    private Optional<Entry> place(Candidate candidate, HardwareCost present) {
        Placement.Limits limits = new Placement.Limits(start, maxLuts, unit -> busy.getOrDefault(unit, 0.0));
        Placement placement = placements
                .computeIfAbsent(
                        candidate.name(),
                        unused -> Placement.find(machine, known, candidate.operations(), isHurried(candidate), limits))
                .orElse(null);
        if (placement == null) {
            refuse(candidate);
            return Optional.empty();
        }
        int luts = placement.cost().luts() - present.luts();
        Price price = new Price(
                Math.max(1, placement.latency()),
                Math.max(0, luts) + DSP * (placement.cost().dsps() - present.dsps()));
        prices.put(candidate.name(), price);
        int unit =
                Ports.units(machine).stream().map(each -> each.name()).toList().indexOf(placement.unit());
        double saving = saving(candidate, new Timing(price.latency, 1L << unit));
        return saving < MIN_SAVING
                ? Optional.empty()
                : Optional.of(new Entry(
                        candidate, saving / (price.area + OVERHEAD), new Choice(candidate, placement, saving, luts)));
    }

    private double saving(Candidate candidate, Timing timing) {
        Resources grown = resources.with(candidate, timing);
        double saving = changesCode(candidate)
                ? emulated.getOrDefault(candidate.name(), 0.0)
                : blocks().mapToDouble(block -> block.saving(candidate, grown)).sum();
        return saving * correction(candidate);
    }

    /** Whether it is a load that the code waits for, so that it is worth making faster than the plain ones. */
    private boolean isHurried(Candidate candidate) {
        if (!candidate.operations().get(0).has(Operation.Property.READS_MEMORY)) {
            return false;
        }
        int plain = roughLatency(candidate);
        if (!Placement.canHurry(plain)) {
            return false;
        }
        double saving = saving(candidate, new Timing(plain, 0));
        double more = saving(candidate, new Timing(plain - 1, 0)) - saving;
        return more > Math.min(HURRY_OF_SAVING * saving, HURRY_OF_REST * (1 - saving));
    }

    private int roughLatency(Candidate candidate) {
        return candidate.graphs().keySet().stream()
                .flatMap(graph -> graph.steps().stream())
                .flatMap(step -> Stream.ofNullable(resources.operations().get(step.operation)))
                .mapToInt(Timing::latency)
                .reduce(1, Math::max);
    }

    /** Until it is placed, it is hoped to be as fast as its slowest step. */
    private Price price(Candidate candidate, int luts) {
        Price last = prices.get(candidate.name());
        return last != null ? last : new Price(roughLatency(candidate) - (isHurried(candidate) ? 1 : 0), luts);
    }

    private double correction(Candidate candidate) {
        return corrections.getOrDefault(family(candidate), isControl(candidate) ? CONTROL_SAVING : 1);
    }

    /** What one conditional branch saved tells of the others too. */
    private static String family(Candidate candidate) {
        return candidate.operations().get(0).has(Operation.Property.BRANCH) ? "branches" : candidate.name();
    }

    private static boolean isControl(Candidate candidate) {
        return candidate.operations().get(0).has(Operation.Property.CONTROL_FLOW);
    }
}

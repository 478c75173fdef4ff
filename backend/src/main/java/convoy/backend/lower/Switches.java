package convoy.backend.lower;

import static java.util.Objects.requireNonNull;

import convoy.backend.mir.Access;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.Label;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.SourceEdges;
import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrOpcode;
import convoy.common.llvm.ir.IrValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lowers a switch to jump tables for its dense parts and a search tree over the rest. */
final class Switches {
    /** With fewer, the comparisons are done before a table's load and jump would be. */
    private static final int MIN_TABLE_CASES = 4;

    /** A sparser table wastes too much data memory. */
    private static final int MAX_ENTRIES_PER_CASE = 4;

    /** So few cases are tested in turn, which takes no more tests on average than halving them. */
    private static final int MAX_CHAIN = 3;

    /** A case with this chance is tested first, since a table or a search takes at least twice as long as a test. */
    private static final double DOMINANT = 0.45;

    /** Values from {@code low} to {@code high} that go to one block, and how likely they are against the others. */
    private record Case(long low, long high, Block target, double weight) {}

    private final Lowering lowering;
    private final Builder build;
    private final IrValue instruction;
    private final int position;
    private final IntFunction<Block> blocks;
    private final boolean defaultUnreachable;
    private final Block otherwise;

    /** For each target, the first of the switch's ways that leads there. */
    private final Map<Block, Integer> ways = new HashMap<>();

    /** For each target, the weight of one way there. A profile tells only targets apart. Empty without weights. */
    private final Map<Block, Double> weights = new HashMap<>();

    Switches(Lowering lowering, IrValue instruction, int position, IntFunction<Block> blocks) {
        this.lowering = lowering;
        this.build = lowering.build;
        this.instruction = instruction;
        this.blocks = blocks;
        this.position = position;
        this.otherwise = blocks.apply(instruction.blocks()[0]);
        this.defaultUnreachable =
                lowering.irFunction.blocks().get(instruction.blocks()[0]).get(0).opcode() == IrOpcode.UNREACHABLE;
    }

    void lower() {
        IrValue selector = instruction.operand(0);
        int bits = selector.type().bits();
        int[] targets = instruction.blocks();
        for (int i = 0; i < targets.length; i++) {
            ways.putIfAbsent(blocks.apply(targets[i]), i);
        }
        long[] given = instruction.detail(IrDetail.Branch.class).weights();
        if (given.length == targets.length) {
            weights.putAll(IntStream.range(0, targets.length)
                    .boxed()
                    .collect(Collectors.groupingBy(
                            i -> blocks.apply(targets[i]), Collectors.averagingDouble(i -> Math.max(1, given[i])))));
        }
        if (bits > build.word.bits()) {
            double left = Arrays.stream(targets)
                    .mapToDouble(target -> weight(blocks.apply(target)))
                    .sum();
            for (int i = 1; i < targets.length; i++) {
                Node equal = lowering.integers.compare(
                        "eq", lowering.value(selector), lowering.value(instruction.operand(i)), bits);
                Block target = blocks.apply(targets[i]);
                test(equal, target, weight(target) / left);
                left -= weight(target);
            }
            finish(otherwise);
            return;
        }
        SortedMap<Long, Block> sorted = new TreeMap<>();
        for (int i = 1; i < targets.length; i++) {
            sorted.put(lowering.extendedWord(instruction.operand(i), false).number, blocks.apply(targets[i]));
        }
        List<Case> cases = new ArrayList<>();
        sorted.forEach((value, target) -> {
            Case last = cases.isEmpty() ? null : cases.get(cases.size() - 1);
            if (last != null && last.target == target && last.high + 1 == value) {
                cases.set(
                        cases.size() - 1,
                        new Case(last.low, value, target, last.weight + weights.getOrDefault(target, 0.0)));
            } else {
                cases.add(new Case(value, value, target, weight(target)));
            }
        });
        Node value = lowering.extendedWord(selector, false);
        double rest = defaultUnreachable ? 0 : weight(otherwise);
        while (!weights.isEmpty() && !lowering.forSize && cases.size() > MAX_CHAIN) {
            Case likeliest = Collections.max(cases, Comparator.comparingDouble(Case::weight));
            double chance = likeliest.weight / (total(cases) + rest);
            if (chance < DOMINANT) {
                break;
            }
            test(within(value, likeliest.low, likeliest.high), likeliest.target, chance);
            cases.remove(likeliest);
        }
        search(value, cases, rest);
    }

    private double weight(Block target) {
        return weights.getOrDefault(target, 1.0);
    }

    private static double total(List<Case> cases) {
        return cases.stream().mapToDouble(Case::weight).sum();
    }

    /** {@code rest} is the weight of the values that get here and match no case. */
    private void search(Node value, List<Case> cases, double rest) {
        long span = cases.isEmpty() ? 0 : cases.get(cases.size() - 1).high - cases.get(0).low;
        if (lowering.irFunction.allowsJumpTables()
                && cases.size() >= MIN_TABLE_CASES
                && span >= 0
                && span < (long) cases.size() * MAX_ENTRIES_PER_CASE) {
            table(value, cases, (int) span + 1, rest);
        } else if (cases.size() <= MAX_CHAIN) {
            List<Case> chain = cases.stream()
                    .sorted(Comparator.comparingDouble(each -> -each.weight))
                    .toList();
            int tested = defaultUnreachable ? Math.max(cases.size() - 1, 0) : cases.size();
            for (int i = 0; i < tested; i++) {
                Case each = chain.get(i);
                test(
                        within(value, each.low, each.high),
                        each.target,
                        each.weight / (total(chain.subList(i, chain.size())) + rest));
            }
            finish(tested < cases.size() ? chain.get(tested).target : otherwise);
        } else {
            int middle = cases.size() / 2;
            Block lower = build.function.newBlock();
            Block upper = build.function.newBlock();
            build.branch(build.make(Op.GT, build.number(cases.get(middle).low), value), lower, upper);
            nameEdges(List.of(lower, upper));
            double half = weights.isEmpty() ? rest : rest / 2;
            if (!weights.isEmpty()) {
                build.block().probability = (total(cases.subList(0, middle)) + half) / (total(cases) + rest);
            }
            build.in(lower);
            search(value, cases.subList(0, middle), half);
            build.in(upper);
            search(value, cases.subList(middle, cases.size()), half);
        }
    }

    private Node within(Node value, long low, long high) {
        return low == high
                ? build.make(Op.EQ, value, low)
                : build.not(build.make(Op.GTU, build.make(Op.ADD, value, -low), high - low));
    }

    /** Goes to the target if the condition holds, and continues in a new block if not. */
    private void test(Node condition, Block target, double chance) {
        Block next = build.function.newBlock();
        build.branch(condition, target, next);
        build.block().probability = chance;
        nameEdges(List.of(target, next));
        build.in(next);
    }

    /** Goes to the target that is left after a chain of tests. */
    private void finish(Block target) {
        Block rest = build.block();
        ways.put(rest, requireNonNull(ways.get(target)));
        for (Block test : rest.predecessors) {
            if (test.end.sourceEdges != null && test.end.sourceEdges.block() == position) {
                build.in(test);
                nameEdges(test.successors);
            }
        }
        build.in(rest).jump(target);
    }

    private void nameEdges(Collection<Block> targets) {
        build.block().end.sourceEdges = new SourceEdges(
                position,
                targets.stream()
                        .map(target -> ways.getOrDefault(target, SourceEdges.NONE))
                        .toList());
    }

    private void table(Node value, List<Case> cases, int span, double rest) {
        // A few more entries are cheaper than a subtraction.
        long first = cases.get(0).low > 0 && cases.get(0).low <= MAX_ENTRIES_PER_CASE ? 0 : cases.get(0).low;
        int size = (int) (span + cases.get(0).low - first);
        Node index = build.make(Op.ADD, value, -first);
        boolean bounded = defaultUnreachable || Long.compareUnsigned(KnownBits.maximum(index, build.word), size) < 0;
        // What share of the default comes through holes in the table is not known.
        double throughTable = bounded ? rest : 0;
        if (!bounded) {
            test(build.make(Op.GTU, index, size - 1L), otherwise, rest / (total(cases) + rest));
        }
        Block[] targets = new Block[size];
        Arrays.fill(targets, defaultUnreachable ? cases.get(0).target : otherwise);
        cases.forEach(
                each -> Arrays.fill(targets, (int) (each.low - first), (int) (each.high - first) + 1, each.target));
        Map<Block, Block> landings = new LinkedHashMap<>();
        List<Label> entries = new ArrayList<>();
        for (Block target : targets) {
            entries.add(requireNonNull(
                    landings.computeIfAbsent(target, unused -> lowering.landing(build.function.newLabel(), target))
                            .label));
        }
        if (!weights.isEmpty()) {
            double all = total(cases) + throughTable;
            landings.forEach((target, landing) -> landing.landingChance = target == otherwise ? throughTable / all : 0);
            cases.forEach(each -> requireNonNull(landings.get(each.target)).landingChance += each.weight / all);
        }
        String name = build.function.name + ".switch." + build.function.jumpTables.size();
        build.function.jumpTables.add(new MirFunction.JumpTable(name, entries));
        int bytes = build.word.bytes();
        Node table = build.function.constant(Op.SYMBOL, 0, new GlobalSymbol(name, false, (long) size * bytes, bytes));
        Node entry = build.make(Op.ADD, build.make(Op.MUL, index, bytes), table);
        Node address = build.load(entry, lowering.memory.word(new Access.Origin(Access.Origin.Kind.READ_ONLY, table)));
        build.end(Op.JUMP_TO, List.copyOf(landings.values()), address);
        nameEdges(landings.keySet());
    }
}

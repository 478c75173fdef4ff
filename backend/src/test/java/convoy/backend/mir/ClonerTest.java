package convoy.backend.mir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import convoy.backend.Machines;
import convoy.backend.analysis.Loop;
import convoy.backend.analysis.Loops;
import convoy.backend.analysis.MirVerifier;
import convoy.backend.text.MirParser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ClonerTest {
    /** A loop with two ways in, a join and two ways out, whose values are used after it with and without a phi. */
    private static final String COLLATZ = """
            function @f
            entry:
                %ra = return_address
                %x = parameter.0
                %big = gt %x, 20
                branch %big -> other, loop
            other:
                jump -> loop
            loop:
                %n = phi entry:%x, other:27, latch:%next
                %steps = phi entry:0, other:%x, latch:%more
                %more = add %steps, 1
                %odd = and %n, 1
                branch %odd -> up, down
            up:
                %triple = mul %n, 3
                %raised = add %triple, 1
                %huge = gt %raised, 150
                branch %huge -> done, latch
            down:
                %half = shru %n, 1
                jump -> latch
            latch:
                %next = phi up:%raised, down:%half
                %last = gt 2, %next
                branch %last -> done, loop
            done:
                %end = phi up:%raised, latch:%next
                %scaled = mul %more, 1000
                %result = add %scaled, %end
                return %ra, %result
            """;

    private static MirFunction parse(String text) {
        return MirParser.parse("test", text, Machines.info("dsp")).get(0);
    }

    private static long interpret(MirFunction function, long argument) {
        Map<Node, Long> values = new HashMap<>();
        ToLongFunction<Node> value = node -> node.isNumber() ? node.number : values.getOrDefault(node, argument);
        Block block = function.entry();
        while (true) {
            for (Node node : block.nodes) {
                if (node.op.isArithmetic()) {
                    values.put(
                            node,
                            function.word.evaluate(
                                    node.op, value.applyAsLong(node.input(0)), value.applyAsLong(node.input(1))));
                }
            }
            if (block.end.op == Op.RETURN) {
                return value.applyAsLong(block.end.input(1));
            }
            Block next = block.successors.get(
                    block.end.op == Op.BRANCH && value.applyAsLong(block.end.input(0)) == 0 ? 1 : 0);
            Map<Node, Long> arriving = new HashMap<>();
            for (Node phi : next.phis) {
                arriving.put(phi, value.applyAsLong(next.incoming(phi, block)));
            }
            values.putAll(arriving);
            block = next;
        }
    }

    private static List<Long> results(MirFunction function) {
        return LongStream.range(1, 30).mapToObj(x -> interpret(function, x)).toList();
    }

    private static void duplicate(MirFunction function, List<Block> blocks, Block from, Block entered) {
        Cloner cloner = new Cloner(function);
        cloner.cloneBlocks(blocks);
        cloner.redirect(from, entered);
        cloner.repairSsa();
        function.tidy();

        assertThat(MirVerifier.check(function)).isEmpty();
        assertThat(results(function)).isEqualTo(results(parse(COLLATZ)));
    }

    @Test
    void aLoopGetsASecondVersion() {
        MirFunction function = parse(COLLATZ);
        Loop loop = new Loops(function).innerFirst.get(0);

        duplicate(function, loop.blocks, function.entry(), loop.header);

        assertThat(new Loops(function).innerFirst).hasSize(2).allMatch(each -> each.blocks.size() == 4);
    }

    @Test
    void aTailIsDuplicatedForOnePath() {
        MirFunction function = parse(COLLATZ);
        Block latch = function.blocks.get(5);

        duplicate(function, List.of(latch), function.blocks.get(4), latch);

        assertThat(latch.phis).isEmpty();
        assertThat(function.blocks).hasSize(8);
    }

    @Test
    void anySetOfBlocksKeepsItsMeaning() {
        SplittableRandom random = new SplittableRandom(1);
        for (int trial = 0; trial < 100; trial++) {
            MirFunction function = parse(COLLATZ);
            for (int round = 0; round < 3; round++) {
                Block entered = function.blocks.get(random.nextInt(1, function.blocks.size()));
                List<Block> blocks = function.blocks.stream()
                        .filter(block -> block == entered || (block.id > 0 && random.nextBoolean()))
                        .toList();
                Block from = entered.predecessors.get(random.nextInt(entered.predecessors.size()));
                duplicate(function, blocks, from, entered);
            }
        }
    }

    @Test
    void aLabelCannotBeInTwoPlaces() {
        MirFunction function = parse("function @f\nentry:\njump_to label(1) -> there\nthere: [label=1]\nunreachable");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Cloner(function).cloneBlocks(function.blocks.subList(1, 2)));
    }
}

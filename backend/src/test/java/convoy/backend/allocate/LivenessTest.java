package convoy.backend.allocate;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.backend.mir.Access;
import convoy.backend.mir.Block;
import convoy.backend.mir.Builder;
import convoy.backend.mir.Call;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Random programs over webs, with guarded writes and pairs, against a search of every path and every guard's value. */
class LivenessTest {
    private static final int VARIABLES = 4;
    private static final int BLOCKS = 5;
    private static final int FLAGS = 2;
    private static final int ALWAYS = 0b1111;
    private static final Access WORD = new Access(4, false, 4, "data", true, Access.Origin.UNKNOWN, null);

    /**
     * Reads or writes some webs; webs 0 and 1, and 2 and 3, also serve as pairs.
     *
     * @param cases one bit for each combination of the block's two flags, set if a write takes place in it
     */
    private record Action(boolean writes, List<Integer> webs, int cases) {}

    private record Piece(List<Action> actions, List<Integer> successors) {}

    private static Action write(int cases, Integer... webs) {
        return new Action(true, List.of(webs), cases);
    }

    private static Action read(Integer... webs) {
        return new Action(false, List.of(webs), ALWAYS);
    }

    private static Set<Integer> liveBefore(Action... actions) {
        return new Translation(List.of(new Piece(List.of(actions), List.of()))).liveOnEntry();
    }

    @Test
    void aGuardedWriteKeepsTheEarlierValue() {
        assertThat(liveBefore(write(0b1010, 0), read(0))).containsExactly(0);
        assertThat(liveBefore(write(0b1010, 0), write(0b1100, 0), read(0))).containsExactly(0);
    }

    @Test
    void writesThatCoverEveryCaseEndIt() {
        assertThat(liveBefore(write(0b1010, 0), write(0b0101, 0), read(0))).isEmpty();
        assertThat(liveBefore(write(0b1000, 0), write(0b0010, 0), write(0b0101, 0), read(0)))
                .isEmpty();
    }

    @Test
    void aPairLivesUntilBothHalvesAreOverwritten() {
        assertThat(liveBefore(write(ALWAYS, 0), read(0, 1))).containsExactly(1);
        assertThat(liveBefore(write(ALWAYS, 0), write(ALWAYS, 1), read(0, 1))).isEmpty();
    }

    @Test
    void agreesWithBruteForce() {
        for (int seed = 0; seed < 400; seed++) {
            List<Piece> program = randomProgram(new Random(seed));
            for (int start = 0; start < BLOCKS; start++) {
                List<Piece> entered = new ArrayList<>(program);
                entered.set(0, new Piece(List.of(), List.of(start + 1)));
                assertThat(new Translation(entered).liveOnEntry())
                        .as("seed %d, %s", seed, entered)
                        .containsExactlyElementsOf(IntStream.range(0, VARIABLES)
                                .filter(web -> canBeRead(entered, 0, web, new HashSet<>()))
                                .boxed()
                                .toList());
            }
        }
    }

    /** Piece 0 is left for the caller, and nothing leads to it. */
    private static List<Piece> randomProgram(Random random) {
        List<Piece> program = new ArrayList<>(List.of(new Piece(List.of(), List.of())));
        while (program.size() <= BLOCKS) {
            List<Action> actions = new ArrayList<>();
            for (int i = random.nextInt(8); i > 0; i--) {
                int web = random.nextInt(VARIABLES);
                Integer[] webs = random.nextBoolean() ? new Integer[] {web} : new Integer[] {web, web ^ 1};
                actions.add(random.nextInt(5) == 0 ? read(webs) : write(1 + random.nextInt(ALWAYS), webs));
            }
            program.add(new Piece(
                    actions,
                    random.ints(random.nextInt(3), 1, BLOCKS + 1)
                            .distinct()
                            .boxed()
                            .toList()));
        }
        return program;
    }

    private static boolean canBeRead(List<Piece> program, int piece, int web, Set<Integer> visited) {
        if (!visited.add(piece)) {
            return false;
        }
        for (int flags = 0; flags < 1 << FLAGS; flags++) {
            int combination = 1 << flags;
            Optional<Action> first = program.get(piece).actions().stream()
                    .filter(action -> action.webs().contains(web) && (action.cases() & combination) != 0)
                    .findFirst();
            if (first.isPresent()
                    ? !first.get().writes()
                    : program.get(piece).successors().stream()
                            .anyMatch(next -> canBeRead(program, next, web, visited))) {
                return true;
            }
        }
        return false;
    }

    /** The program as a graph: the webs are loaded, a call ends that superblock, and each piece starts with their phis. */
    private static final class Translation {
        private final MirFunction function = new MirFunction("f", new Word(32));
        private final List<Node> initial = new ArrayList<>();
        private final Builder build;

        Translation(List<Piece> program) {
            function.newBlock();
            build = new Builder(function);
            IntStream.range(0, VARIABLES).forEach(unused -> initial.add(unknown()));
            build.call(
                    function.constant(Op.SYMBOL, 0, GlobalSymbol.code("g")),
                    new Call(0, 0, false, false, null),
                    List.of());
            List<Block> blocks =
                    program.stream().map(unused -> function.newBlock()).toList();
            blocks.forEach(block -> initial.forEach(unused -> function.newPhi(block)));
            leave(initial, List.of(blocks.get(0)));
            for (int i = 0; i < program.size(); i++) {
                build.in(blocks.get(i));
                List<Node> values = new ArrayList<>(blocks.get(i).phis);
                Node[] flags = {flag(), flag()};
                program.get(i).actions().forEach(action -> perform(action, values, flags));
                leave(
                        values,
                        program.get(i).successors().stream().map(blocks::get).toList());
            }
            function.tidy();
        }

        private Node unknown() {
            return build.load(build.number(0), WORD);
        }

        private Node flag() {
            return build.make(Op.GT, unknown(), 0);
        }

        private void perform(Action action, List<Node> values, Node[] flags) {
            Node guard = build.number(action.cases() == ALWAYS ? 1 : 0);
            for (int each = 0; each < 1 << FLAGS && action.cases() != ALWAYS; each++) {
                if ((action.cases() >> each & 1) != 0) {
                    Node low = (each & 1) != 0 ? flags[0] : build.not(flags[0]);
                    Node high = (each & 2) != 0 ? flags[1] : build.not(flags[1]);
                    guard = build.make(Op.OR, guard, build.make(Op.AND, low, high));
                }
            }
            for (int web : action.webs()) {
                if (action.writes()) {
                    values.set(web, build.select(guard, unknown(), values.get(web)));
                } else {
                    build.store(build.number(0), values.get(web), WORD);
                }
            }
        }

        private void leave(List<Node> values, List<Block> successors) {
            Block block = build.block();
            function.terminate(
                    block,
                    List.of(Op.UNREACHABLE, Op.JUMP, Op.BRANCH).get(successors.size()),
                    List.of(),
                    successors.size() == 2 ? new Node[] {flag()} : new Node[0]);
            for (Block successor : successors) {
                block.successors.add(successor);
                successor.addPredecessor(block, phi -> values.get(successor.phis.indexOf(phi)));
            }
        }

        Set<Integer> liveOnEntry() {
            List<Node> live =
                    new Superblocks(function).of(function.entry().successors.get(0)).live;
            return live.stream().map(initial::indexOf).collect(Collectors.toCollection(TreeSet::new));
        }
    }
}

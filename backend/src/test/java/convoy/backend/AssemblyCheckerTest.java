package convoy.backend;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.backend.emit.Assembly;
import convoy.backend.emit.FunctionCode;
import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.CodeAddresses.Place;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.mir.Label;
import convoy.backend.verify.ScheduleChecker;
import convoy.backend.verify.SuperblockCode;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends control to the wrong place in right functions, and expects the checker to notice. */
class AssemblyCheckerTest {
    /** A local address that a superblock's code holds. */
    private record Use(CheckedFunction function, SuperblockCode piece, int number, boolean relative) {
        CodeAddresses addresses() {
            return function.plan().addresses;
        }

        boolean isLength() {
            return addresses().loopLength(number).isPresent();
        }

        @Override
        public String toString() {
            return function.plan().name() + ", " + piece.superblock() + ": "
                    + addresses().get(number);
        }
    }

    private static List<Use> uses(Predicate<Use> kind) {
        List<Use> uses = new ArrayList<>();
        for (CheckedFunction function : CheckerSamples.ALL) {
            for (SuperblockCode piece : function.pieces()) {
                Set<Integer> seen = new TreeSet<>();
                piece.instructions()
                        .forEach(instruction -> instruction.withReferences(reference -> {
                            if (reference.symbol().equals(CodeAddresses.SYMBOL) && seen.add((int) reference.addend())) {
                                uses.add(new Use(function, piece, (int) reference.addend(), reference.relative()));
                            }
                            return reference;
                        }));
            }
        }
        List<Use> picked = CheckerSamples.pick(uses.stream().filter(kind));
        assertThat(picked).isNotEmpty();
        return picked;
    }

    private static List<String> problems(CheckedFunction function, FunctionCode code) {
        return new ScheduleChecker(function.target()).check(function.pieces(), code);
    }

    private static FunctionCode assembled(CheckedFunction function) {
        return Assembly.assemble(
                function.plan(),
                function.pieces().stream().map(SuperblockCode::instructions).toList());
    }

    /** The function is assembled from the wrong record, so the code and the record agree. */
    private static <T> void isCaught(Use use, T right, T wrong, Consumer<T> record) {
        try {
            record.accept(wrong);
            assertThat(problems(use.function, assembled(use.function)))
                    .as("%s as %s", use, wrong)
                    .isNotEmpty();
        } finally {
            record.accept(right);
        }
        assertThat(problems(use.function, assembled(use.function))).isEmpty();
    }

    private static void areCaughtAt(List<Use> uses, BiFunction<FunctionPlan, Place, Place> wrong) {
        for (Use use : uses) {
            Place right = use.addresses().get(use.number);
            isCaught(
                    use,
                    right,
                    wrong.apply(use.function.plan(), right),
                    place -> use.addresses().set(use.number, place));
        }
    }

    private static Place moved(Place place, int by) {
        return new Place(place.superblock(), place.offset() + by);
    }

    /** Whether landing further by so much must be wrong. Skipping an operand need not be, as it may still be there. */
    private static boolean matters(Use use, int by) {
        Place place = use.addresses().get(use.number);
        List<Instruction> code = use.function
                .pieces()
                .get(use.function.plan().layout.indexOf(place.superblock()))
                .instructions();
        int crossed = place.offset() + Math.min(by, 0);
        return !use.isLength()
                && (crossed < 0
                        || crossed >= code.size()
                        || (by > 0
                                && code.get(crossed).moves().stream()
                                        .anyMatch(move -> move.destination() instanceof Terminal.UnitPort port
                                                && port.operation() != null)));
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1})
    void anAddressThatIsOffByOne(int by) {
        areCaughtAt(uses(use -> matters(use, by)), (plan, place) -> moved(place, by));
    }

    @Test
    void anAddressInAnotherSuperblock() {
        areCaughtAt(
                uses(use -> !use.isLength()),
                (plan, place) -> new Place(
                        plan.layout.get((plan.layout.indexOf(place.superblock()) + 1) % plan.layout.size()), 0));
    }

    @Test
    void aJumpThatSkipsMoreThanItsDelaySlotsHold() {
        areCaughtAt(
                uses(use -> use.piece.tripCounts().isEmpty()
                        && use.addresses().get(use.number).offset() > 0
                        && matters(use, 1)),
                (plan, place) -> moved(place, 1));
    }

    @Test
    void aJumpInsideAPipelinedLoopThatStartsItAgain() {
        areCaughtAt(
                uses(use -> !use.piece.tripCounts().isEmpty()
                        && use.addresses().get(use.number).offset() > 0
                        && use.addresses().get(use.number).superblock().equals(use.piece.superblock())),
                (plan, place) -> new Place(place.superblock(), 0));
    }

    @Test
    void aDistanceFromTheWrongInstruction() {
        for (Use use : uses(Use::relative)) {
            Place right = use.addresses().jumpTo(use.number);
            isCaught(use, right, moved(right, 1), place -> use.addresses().setJump(use.number, place));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1})
    void aHardwareLoopOfTheWrongLength(int by) {
        for (Use use : uses(Use::isLength)) {
            int right = use.addresses().loopLength(use.number).orElseThrow();
            isCaught(
                    use,
                    right,
                    right + by,
                    length -> use.addresses()
                            .setLoopLength(use.addresses().get(use.number).superblock(), length));
        }
    }

    @Test
    void wrongCodeAfterAHardwareLoop() {
        for (Use use : uses(Use::isLength)) {
            int index = use.function
                    .plan()
                    .layout
                    .indexOf(use.addresses().get(use.number).superblock());
            SuperblockCode loop = use.function.pieces().get(index);
            List<Instruction> code = new ArrayList<>(
                    loop.instructions().subList(0, loop.exitCycles().get(0)));
            // Whatever followed the loop is gone, or a stray copy of the loop's body follows it.
            code.addAll(code.equals(loop.instructions()) ? loop.instructions() : List.of());
            List<SuperblockCode> pieces = new ArrayList<>(use.function.pieces());
            pieces.set(index, loop.filledAs(code));
            CheckedFunction spoiled = new CheckedFunction(use.function.target(), pieces, use.function.code());

            assertThat(problems(spoiled, assembled(spoiled))).as("%s", use).isNotEmpty();
        }
    }

    @Test
    void aWrongAddressInTheAssembledCode() {
        List<Runnable> checks = new ArrayList<>();
        for (CheckedFunction function : CheckerSamples.ALL) {
            FunctionCode code = function.code();
            for (int i = 0; i < code.instructions().size(); i++) {
                List<Instruction> spoiled = new ArrayList<>(code.instructions());
                spoiled.set(
                        i,
                        spoiled.get(i)
                                .withReferences(reference -> reference
                                                .symbol()
                                                .equals(function.plan().name())
                                        ? new Constant.Reference(
                                                reference.symbol(), reference.addend() + 1, reference.addressBits())
                                        : reference));
                if (!spoiled.equals(code.instructions())) {
                    checks.add(() -> assertThat(problems(
                                    function,
                                    new FunctionCode(spoiled, code.labels(), code.jumpTables(), code.starts())))
                            .anyMatch(each -> each.contains("of the assembled code")));
                }
            }
        }
        assertThat(checks).isNotEmpty();
        CheckerSamples.pick(checks.stream()).forEach(Runnable::run);
    }

    @Test
    void aJumpTableEntryThatIsOffByOne() {
        assertThat(CheckerSamples.ALL.stream()
                        .filter(function -> !function.code().jumpTables().isEmpty()))
                .isNotEmpty()
                .allSatisfy(function -> {
                    FunctionCode code = function.code();
                    for (Label entry : code.jumpTables().get(0).entries()) {
                        Map<Label, Integer> labels = new HashMap<>(code.labels());
                        labels.merge(entry, 1, Integer::sum);
                        assertThat(problems(
                                        function,
                                        new FunctionCode(
                                                code.instructions(), labels, code.jumpTables(), code.starts())))
                                .anyMatch(each -> each.contains("lies elsewhere"));
                    }
                });
    }

    @Test
    void aCallThatReturnsIntoAnotherSuperblock() {
        Stream<Runnable> checks = CheckerSamples.ALL.stream()
                .flatMap(function -> IntStream.range(1, function.pieces().size() - 1)
                        .filter(index ->
                                function.pieces().get(index).superblock().precedingCall() != null)
                        .mapToObj(index -> () -> {
                            List<SuperblockCode> pieces = new ArrayList<>(function.pieces());
                            pieces.add(pieces.remove(index));
                            assertThat(new ScheduleChecker(function.target()).check(pieces, function.code()))
                                    .anyMatch(each -> each.contains("runs on into"));
                        }));

        assertThat(CheckerSamples.pick(checks)).isNotEmpty().allSatisfy(Runnable::run);
    }
}

package convoy.backend;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.backend.plugin.Target;
import convoy.backend.verify.Leg;
import convoy.backend.verify.ScheduleChecker;
import convoy.backend.verify.Stretch;
import convoy.backend.verify.SuperblockCode;
import convoy.common.job.OptimizationLevel;
import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import convoy.common.program.asm.Assembler;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spoils right schedules, or the machine under them, and expects the checker to notice. */
class ScheduleCheckerTest {
    private static final Machine MACHINE =
            AdfReader.read(Path.of(System.getProperty("convoy.root"), "examples/machines/dsp.adf"));
    private static final Target TARGET =
            Plugin.build(MACHINE, OperationSet.BASE).target();

    private static final String FUNCTIONS = """
            define i32 @choose(ptr %p, ptr %q, i32 %a, i32 %b) {
              %x = load i32, ptr %p
              %product = mul i32 %x, %a
              %less = icmp ult i32 %product, %b
              %difference = sub i32 %a, %b
              %chosen = select i1 %less, i32 %difference, i32 %x
              store volatile i32 %chosen, ptr %q
              store volatile i32 %product, ptr %p
              ret i32 %difference
            }
            define i32 @guarded(ptr %p) {
              %null = icmp eq ptr %p, null
              br i1 %null, label %none, label %some
            some:
              store volatile i32 7, ptr %p
              call void @other()
              ret i32 1
            none:
              ret i32 0
            }
            define void @twoStores(ptr %p) {
              store volatile i32 1, ptr %p
              store volatile i32 2, ptr %p
              ret void
            }
            define void @copy(ptr %from, ptr %to) {
            entry:
              br label %loop
            loop:
              %p = phi ptr [%from, %entry], [%next, %loop]
              %x = load volatile i32, ptr %p
              store volatile i32 %x, ptr %to
              %next = getelementptr i32, ptr %p, i32 1
              %more = icmp ne i32 %x, 0
              br i1 %more, label %loop, label %done
            done:
              ret void
            }
            declare void @other()
            """;

    /** A way through one superblock, and the instructions that run on it. */
    private record Way(Stretch stretch, List<Instruction> trace) {
        List<String> problems(Target target, List<Instruction> code) {
            return new ScheduleChecker(target).checkPath(List.of(new Leg(List.of(stretch), code)));
        }
    }

    private static List<Way> waysThrough(String name) {
        List<Way> ways = new ArrayList<>();
        for (CheckedFunction function : CheckedFunction.compile(FUNCTIONS, TARGET, OptimizationLevel.O0)) {
            for (SuperblockCode piece :
                    function.plan().name().equals(name) ? function.pieces() : List.<SuperblockCode>of()) {
                Iterator<Integer> cycles = piece.exitCycles().iterator();
                piece.sequence().instrs().stream()
                        .filter(instr -> instr.exit != null)
                        .forEach(exit -> ways.add(new Way(
                                new Stretch(piece.sequence(), exit),
                                piece.instructions().subList(0, cycles.next()))));
            }
        }
        return ways;
    }

    /** The problems of all ways once every move has been replaced by any number of others. */
    private static List<String> problems(List<Way> ways, Function<Move, Stream<Move>> change) {
        return ways.stream()
                .flatMap(way -> way
                        .problems(
                                TARGET,
                                way.trace.stream()
                                        .map(each -> new Instruction(
                                                each.moves().stream()
                                                        .flatMap(change)
                                                        .toList(),
                                                each.immediates()))
                                        .toList())
                        .stream())
                .toList();
    }

    private static Move with(Move move, @Nullable Guard guard, Terminal source) {
        return new Move(move.bus(), guard, source, move.destination());
    }

    private static Terminal number(long value) {
        return new Terminal.ShortImmediate(new Constant.Literal(value));
    }

    @ParameterizedTest
    @ValueSource(strings = {"choose", "guarded", "twoStores", "copy"})
    void everyMoveMattersAndSoDoesItsSourceAndGuard(String function) {
        List<Way> ways = waysThrough(function);
        List<Move> moves = ways.stream()
                .flatMap(way -> way.trace.stream())
                .flatMap(instruction -> instruction.moves().stream())
                .toList();

        assertThat(problems(ways, Stream::of)).isEmpty();
        assertThat(moves).isNotEmpty().allSatisfy(victim -> {
            assertThat(problems(ways, move -> move.equals(victim) ? Stream.of() : Stream.of(move)))
                    .isNotEmpty();
            assertThat(problems(
                            ways, move -> Stream.of(move.equals(victim) ? with(move, move.guard(), number(77)) : move)))
                    .isNotEmpty();
            if (victim.guard() instanceof Guard.OfRegister guard) {
                Guard opposite = new Guard.OfRegister(guard.file(), guard.index(), !guard.inverted());
                assertThat(problems(
                                ways,
                                move -> Stream.of(move.equals(victim) ? with(move, opposite, move.source()) : move)))
                        .isNotEmpty();
            }
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (<writes name="\\d+"><start-cycle>)                                 | $11
            (</delay-slots>\\s*<guard-latency>)1                                | $15
            (<delay-slots>)\\d                                                  | $15
            (<port name="out1"><connects-to>\\w+</connects-to>\\s*<width>32</width>) | $1<no-register/>
            (<register-file name="rf">.*?<width>)32                             | $116
            """)
    void theScheduleIsWrongOnASlowerOrMoreForgetfulMachine(String pattern, String replacement) {
        Target changed = edited(pattern, replacement);

        assertThat(waysThrough("choose").stream().flatMap(way -> way.problems(changed, way.trace).stream()))
                .isNotEmpty();
    }

    private static Target edited(String pattern, String replacement) {
        String adf =
                new String(AdfWriter.write(MACHINE), StandardCharsets.UTF_8).replaceAll("(?s)" + pattern, replacement);
        return new Target(
                AdfReader.read("m.adf", adf.getBytes(StandardCharsets.UTF_8)), OperationSet.BASE, TARGET.tables());
    }

    @Test
    void aLaterTriggerMayInvalidateAResult() {
        Way way = waysThrough("twoStores").get(0);
        List<Instruction> code = new ArrayList<>(assemble("""
                0 -> alu0.add.2, rf.1 -> alu0.add.1; . . .;
                alu0.add.3 -> lsu.st32.1, 1 -> lsu.st32.2;"""));

        code.addAll(assemble("rf.1 -> lsu.st32.1, 2 -> lsu.st32.2, gcu.ra -> gcu.jump.1;"));
        code.addAll(Collections.nCopies(TARGET.delaySlots(), Instruction.EMPTY));
        assertThat(way.problems(TARGET, code)).isEmpty();

        // The second operation's result comes late enough to leave the first one's alone.
        String slow = "(<name>sxqw</name>.*?<writes name=\"2\"><start-cycle>)0";
        code.set(1, assemble("rf.1 -> alu0.sxqw.1;").get(0));
        assertThat(way.problems(edited(slow, "$11"), code)).isEmpty();
        Target forgetful = edited("(<little-endian/>.*?)" + slow, "<trigger-invalidates-old-results/>$1$21");
        assertThat(way.problems(forgetful, code)).anyMatch(each -> each.contains("Garbage"));
    }

    private static List<Instruction> assemble(String text) {
        return Assembler.inline("test", text, MACHINE).instructions();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 -> lsu.in2, rf.1 -> lsu.st32.1; 2 -> lsu.in2, rf.1 -> lsu.st32.1; | . . .;                |
            2 -> lsu.in2, rf.1 -> lsu.st32.1; 1 -> lsu.in2, rf.1 -> lsu.st32.1; | . . .;                | runs before cycle 2
            1 -> lsu.in2, rf.1 -> lsu.st32.1; 2 -> lsu.in2, rf.1 -> lsu.st32.1; | rf.1 -> lsu.st32.1;   | must not run
            1 -> lsu.in2, rf.1 -> lsu.st32.1; 2 -> lsu.in2, rf.1 -> lsu.st32.1; | rf.2 -> lsu.ld32.1;   | must not run
            1 -> lsu.in2, rf.1 -> lsu.st32.1; 2 -> lsu.in2, rf.1 -> lsu.st32.1; | 0 -> rf.30;           | rf.30 is written
            1 -> lsu.in2, rf.1 -> lsu.st32.1; 2 -> lsu.in2, rf.1 -> lsu.st32.1; | 0 -> rf.0;            | rf.0 holds 0
            1 -> lsu.in2, rf.1 -> lsu.st32.1; 2 -> lsu.in2, rf.1 -> lsu.st32.1; | rf.1 -> alu0.sxqw.1;  | still occupies alu0
            """)
    void eachFaultIsNamed(String start, String last, @Nullable String problem) {
        Target slow = edited("(<name>sxqw</name>.*?<writes name=\"2\"><start-cycle>)0", "$12");
        String delay = ". . .;".repeat(TARGET.delaySlots() - 1);
        List<String> problems = waysThrough("twoStores")
                .get(0)
                .problems(slow, assemble(start + "gcu.ra -> gcu.jump.1;" + delay + last));

        if (problem == null) {
            assertThat(problems).isEmpty();
        } else {
            assertThat(problems).anyMatch(each -> each.contains(problem));
        }
    }

    @Test
    void aLoadMayRunEarlyThroughAPointerThatWasSpilled() {
        StringBuilder pressure = new StringBuilder();
        for (String line : List.of("%v# = load volatile i32, ptr %q\n", "store volatile i32 %v#, ptr %q\n")) {
            for (int i = 0; i < 40; i++) {
                pressure.append(line.replace("#", String.valueOf(i)));
            }
        }
        String text = """
                define i32 @follow(ptr %list, ptr %q) {
                  %node = load ptr, ptr %list
                  %keyField = getelementptr i8, ptr %node, i32 4
                  %nextField = getelementptr i8, ptr %node, i32 12
                  %key = load i32, ptr %keyField, !tbaa !3
                  PRESSURE
                  %late = load volatile i32, ptr %q
                  %product = mul i32 %key, %late
                  %square = mul i32 %product, %product
                  %found = icmp eq i32 %square, 0
                  br i1 %found, label %done, label %onward, !prof !5
                onward:
                  %next = load ptr, ptr %nextField, !tbaa !4
                  %value = load i32, ptr %next
                  store volatile i32 %value, ptr %q
                  ret i32 %value
                done:
                  ret i32 0
                }
                !0 = !{!"root"}
                !1 = !{!"word", !0, i64 0}
                !2 = !{!"Node", !1, i64 4, !1, i64 12}
                !3 = !{!2, !1, i64 4}
                !4 = !{!2, !1, i64 12}
                !5 = !{!"branch_weights", i32 1, i32 9}
                """.replace("PRESSURE", pressure);
        CheckedFunction function =
                CheckedFunction.compile(text, TARGET, OptimizationLevel.O2).get(0);

        assertThat(new ScheduleChecker(TARGET).check(function.pieces(), function.code()))
                .isEmpty();
    }

    @Test
    void aLoopIsFollowedThroughSeveralIterations() {
        Way turn = waysThrough("copy").stream()
                .filter(way -> way.stretch
                        .sequence()
                        .dependences()
                        .superblock
                        .equals(way.stretch.exit().exit().target()))
                .findFirst()
                .orElseThrow();
        Leg once = new Leg(List.of(turn.stretch), turn.trace);
        Leg twice = new Leg(List.of(turn.stretch, turn.stretch), turn.trace);

        assertThat(new ScheduleChecker(TARGET).checkPath(List.of(once, once, once)))
                .isEmpty();
        assertThat(new ScheduleChecker(TARGET).checkPath(List.of(once, twice)))
                .anyMatch(each -> each.contains("does not run"));
    }
}

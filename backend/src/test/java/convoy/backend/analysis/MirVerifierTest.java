package convoy.backend.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import convoy.backend.Machines;
import convoy.backend.mir.Block;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.Label;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.text.MirParser;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Spoils a right function in one way at a time. */
class MirVerifierTest {
    private static final String RIGHT = """
            function @f
                symbol @g [code]
            entry:
                %ra = return_address
                %x = parameter.0
                %big = gt %x, 9
                branch %big -> yes, no
            yes:
                %a = add %x, 3
                %b = xor %a, 5
                jump -> join
            no:
                %call = call @g, %x [results=1]
                %c = result.0 %call
                %store = store.u32 %x, %c
                jump -> join
            join:
                %r = phi yes:%b, no:%c
                return %ra, %r
            """;

    private static MirFunction parse(String text, InstructionInfo machine) {
        return MirParser.parse("test", text, machine).get(0);
    }

    private static List<String> problems(List<MirVerifier.Fault> faults) {
        return faults.stream().map(MirVerifier.Fault::problem).toList();
    }

    @Test
    void acceptsTheRightOne() {
        InstructionInfo machine = Machines.info("dsp");

        assertThat(MirVerifier.checkLegal(parse(RIGHT, machine), machine, true)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            return %ra, %r | return %ra, %a    | does not dominate
            add %x, 3      | add %b, 3         | does not dominate
            add %x, 3      | add %a, 3         | does not dominate
            yes:%b, no:%c  | yes:%c, no:%b     | does not dominate
            add %x, 3      | add %x            | number of operands
            add %x, 3      | select %big, 3    | number of operands
            add %x, 3      | add %x if %big    | number of operands
            add %x, 3      | machine.mac %x, 3 | number of operands
            jump -> join   | jump 4 -> join    | number of operands
            jump -> join   | branch 1 -> join  | number of successors
            -> yes, no     | -> yes, yes       | list it once
            -> yes, no     | -> yes, entry     | entry has a predecessor
            branch %big    | jump_to %big      | labels
            result.0       | result.1          | no such result
            0 %call        | 0 %x              | no such result
            no:%c          | no:%store         | no single value
            no:%c          | no:%call          | no single value
            @g, %x         | @g, %x if %big    | cannot have a guard
            add %x, 3      | sext %x, %x       | width is not a number
            add %x, 3      | hold.1 %x         | not a constant
            add %x, 3      | parameter.1       | entry block
            add %x, 3      | abs %x [access=u8] | describe an access
            -> yes, no     | -> yes, no [probability=2] | out of range
            """)
    void findsAFaultOfTheText(String right, String wrong, String problem) {
        MirFunction function = parse(RIGHT.replace(right, wrong), Machines.info("dsp"));

        assertThat(problems(MirVerifier.check(function))).anyMatch(each -> each.contains(problem));
    }

    private static Arguments fault(String problem, Consumer<MirFunction> spoil) {
        return arguments(problem, spoil);
    }

    private static Block yes(MirFunction function) {
        return function.blocks.get(1);
    }

    private static Node sum(MirFunction function) {
        return yes(function).nodes.get(0);
    }

    private static Block join(MirFunction function) {
        return function.blocks.get(3);
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                fault("a successor does not list it", f -> join(f).removePredecessor(yes(f))),
                fault("a predecessor does not list it", f -> join(f).addPredecessor(f.entry(), phi -> f.number(0))),
                fault("its id is not its position", f -> Collections.swap(f.blocks, 1, 2)),
                fault("unreachable", MirFunction::newBlock),
                fault("a label belongs to one block", f -> join(f).label = new Label(1)),
                fault("defined twice", f -> yes(f).nodes.add(sum(f))),
                fault("names another block", f -> sum(f).block = f.entry()),
                fault("its id is not unique", f -> sum(f).id++),
                fault("has been replaced", f -> sum(f).replaceWith(f.number(1))),
                fault("among the phis", f -> yes(f).phis.add(yes(f).nodes.remove(0))),
                fault(
                        "in the middle of a block",
                        f -> join(f).nodes.add(join(f).phis.remove(0))),
                fault("does not end with a terminator", f -> f.terminate(join(f), Op.SCOPE, List.of())),
                fault("not in the function", f -> yes(f).nodes.remove(0)),
                fault("number of operands", f -> join(f).phis.get(0).inputs = new Node[] {f.number(1)}));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void findsAFaultThatNoTextCanHave(String problem, Consumer<MirFunction> spoil) {
        MirFunction function = parse(RIGHT, Machines.info("dsp"));
        spoil.accept(function);

        assertThat(problems(MirVerifier.check(function))).anyMatch(each -> each.contains(problem));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            minimal           | mul %x, %x            | true  | no such operation
            dsp               | load.u32 %x [align=2] | true  | no such operation
            plain guards=none | select %big, 1, 2     | true  | no guarded moves
            plain guards=none | load.u32 %x if %big   | true  | cannot guard
            plain guards=none | add %x, 3             | false | cannot branch
            """)
    void findsWhatTheMachineCannotRun(String description, String node, boolean mayBranch, String problem) {
        InstructionInfo machine = Machines.info(description);
        MirFunction function = parse(RIGHT.replace("add %x, 3", node), machine);

        assertThat(MirVerifier.check(function)).isEmpty();
        assertThat(problems(MirVerifier.checkLegal(function, machine, mayBranch)))
                .singleElement()
                .asString()
                .contains(problem);
    }
}

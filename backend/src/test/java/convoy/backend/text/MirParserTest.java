package convoy.backend.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.backend.Machines;
import convoy.backend.analysis.MirVerifier;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MirFunction;
import convoy.common.ConvoyException;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MirParserTest {
    /** Every construct, as the printer writes it. */
    private static final String EVERYTHING = """
            function @odd%20name%2F [grows_stack has_unrolled_loops frame_align=8]
                symbol @g [code]
                symbol @g#2 [code align=4]
                stack slot3 [size=4 align=4 scratch]
                stack incoming
                table @cases [labels=-2,-2]
                assembly asm0 [length=2 arguments=3,4 results=5 keeps_callee_saved]
                move @g unless bool.1 -> alu0.in1t.add [cycle=0 bus=2 addend=4 bits=16 line=a%20b/c-d.c:3]
                move rf.2 if alu0.out1 -> gcu.pc.jump [cycle=1 bus=0 return]
                immediate -7 -> imm.0 [cycle=1]
            b0:
                %0 = return_address
                %1 = parameter.0 [zeros=ff sign_bits=3]
                scope
                scope [declares=1:2]
                %2 = call 0, %1, incoming+4 [fixed=1 results=1 pure returns_twice assembly=asm0]
                %3 = result.0 %2
                store.u32 slot3-4, @g#2+8 unless %3 [origin=local:scratch]
                jump_to label(-2) -> b1
            b1: [from=b0 label=-2]
                jump 5 -> b2
            b2: [from=b2,b1 frequency=0.1 trips=5 unrolled=2 interleaved remainder counted]
                %4 = phi b2:%7, b1:-1
                %5 = load.s16 %4 [align=1 space=other volatile origin=global:0 tbaa=1,2 scopes=1:2 noalias=1:3,4:5 groups=6 position=0:-8 stride=2 valid parallel item=b2:1]
                %6 = machine.ld32@data %5 [access=u32 tbaa= item=1:0]
                %7 = machine.add %6, 1 [units=alu1 effect=traps touches_memory instance=0]
                branch 0 -> b3, b2 [probability=0.2 parallel_groups=6]
            b3: [from=b2]
                tail_call %0, @g [line=f.c:9]
            """;

    private final InstructionInfo machine = Machines.info("dsp");

    private MirFunction parse(String text) {
        return MirParser.parse("f.mir", text, machine).get(0);
    }

    @Test
    void everyConstructComesBack() {
        MirFunction function = parse(EVERYTHING);

        assertThat(MirPrinter.print(function, machine)).isEqualTo(EVERYTHING);
        assertThat(MirVerifier.check(function)).isEmpty();
        assertThat(function.name).isEqualTo("odd name/");
        assertThat(function.newSlot(1, 1).number()).isEqualTo(4);
        assertThat(function.newLabel().number()).isEqualTo(-3);
    }

    @Test
    void layoutDoesNotMatter() {
        String typed = "\uFEFF"
                + EVERYTHING.replace("    ", "\t").replace(", ", " ,  ").replace("\n", " ; why\r\n\r\n");

        assertThat(MirPrinter.print(parse(typed), machine)).isEqualTo(EVERYTHING);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            function @odd  | routine @odd    | 1: expected 'function @name'
            stack incoming | heap incoming   | 5: 'heap' is no declaration
            @g#2 [         | @g [            | 3: '@g' is defined twice
            cycle=1]       | cycle=2]        | 10: a move needs one destination, and a cycle
            %1 = parameter | %0 = parameter  | 13: '%0' is defined twice
            return_address | frobnicate      | 12: 'frobnicate' is no operation
            result.0 %2    | result.0 %9     | 17: '%9' is not defined
            result.0 %2    | result.x %2     | 17: expected a number
            store.u32      | store.u31       | 18: 'u31' is no type
            slot3-4        | slot9           | 18: 'slot9' is not defined
            5 -> b2        | 5 -> b7         | 21: 'b7' is not defined
            jump 5 -> b2   | abs 5           | 21: a block's last line
            jump 5         | jump 5000000000 | 21: 5000000000 does not fit
            from=b2,b1     | from=b2         | 22: 'from' must list
            b2:%7, b1:-1   | b2:%7           | 23: a phi needs one value for each block
            valid          | vapid           | 24: 'vapid' is no attribute
            machine.ld32   | machine.ldd     | 25: the machine has no operation 'ldd@data'
            units=alu1     | units=lsu       | 26: no unit 'lsu' has 'add'
            f.c:9]         | f.c:9           | 29: the attributes need a ]
            """)
    void anErrorNamesItsLine(String right, String wrong, String message) {
        assertThatThrownBy(() -> parse(EVERYTHING.replace(right, wrong)))
                .isInstanceOf(ConvoyException.class)
                .hasMessageStartingWith("f.mir:" + message);
    }

    @Test
    void damagedTextIsReadOrRefusedWithALine() {
        SplittableRandom random = new SplittableRandom(1);
        int refused = 0;
        for (int i = 0; i < 3000; i++) {
            int from = random.nextInt(EVERYTHING.length() - 40);
            int other = random.nextInt(EVERYTHING.length() - 40);
            String damaged = new StringBuilder(EVERYTHING)
                    .replace(from, from + random.nextInt(40), EVERYTHING.substring(other, other + random.nextInt(4)))
                    .toString();
            try {
                MirFunction function = parse(damaged);
                MirVerifier.check(function);
                assertThat(MirPrinter.print(function, machine)).startsWith("function @");
            } catch (ConvoyException e) {
                assertThat(e.getMessage()).matches("f\\.mir:\\d+: .+");
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 2999);
    }
}

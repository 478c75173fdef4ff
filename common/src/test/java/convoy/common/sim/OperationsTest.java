package convoy.common.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.operation.OppReaderTest;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class OperationsTest {
    /** Port width, operation, inputs, and the first output, in hexadecimal. */
    private static final String CASES = """
            32 mac 5 6 7 2f
            32 mulhi 80000000 2 ffffffff
            32 mulhiu ffffffff ffffffff fffffffe
            32 mulhisu ffffffff ffffffff ffffffff
            32 div 80000000 3 d5555556
            32 mod fffffff9 2 ffffffff
            32 rem 5 3 ffffffff
            32 shr 80000000 1f ffffffff
            32 shr 80000000 21 0
            32 shru4_32 80000000 8000000
            32 lmbd 0 1 21
            32 sxbw 1 ffffffff
            32 select 1 2 2 2
            16 min ffff 1 ffff
            32 addf 3f800000 33800001 3f800001
            32 macf bf800002 3f800001 3f800001 0
            32 absf 80000000 80000000
            32 nef 7fc00000 0 0
            32 ltuf 7fc00000 0 1
            32 cifu ffffffff 4f800000
            32 cfi bfc00000 ffffffff
            32 addh 3c00 3c00 4000
            32 cfh 33800000 1
            32 cfh 477ff000 7c00
            32 chf 8000 80000000
            64 addf 3ff0000000000000 3ff0000000000000 4000000000000000
            64 cldu ffffffffffffffff 43f0000000000000
            64 cdlu 43e0000000000000 8000000000000000
            64 divu64 ffffffffffffffff 2 7fffffffffffffff
            64 gtu64 8000000000000000 1 1
            64 shr32_64 8000000000000000 ffffffff80000000
            64 sxw64 80000000 ffffffff80000000
            32 ld16 4 ffff8281
            32 ldhu 4 8182
            32 ldq2 4 ffffff81
            32 ald32 8 fffffffc 4038281
            """;

    private static List<Long> run(int width, OperationSet operations, String text) {
        return SingleOperation.trace(width, operations, "DATA data 4; DA 4 0x81 0x82 3 4; CODE;" + text);
    }

    @Test
    void baseOperationsGiveTheDocumentedResults() {
        for (String row : CASES.lines().toList()) {
            String[] words = row.split(" ", -1);
            StringBuilder text = new StringBuilder();
            for (int input = words.length - 3; input >= 1; input--) {
                text.append("0x" + words[input + 1] + " -> u." + words[1] + "." + input + ";");
            }
            assertThat(run(Integer.parseInt(words[0]), OperationSet.BASE, text + "u.o1 -> u.i2;"))
                    .as(row)
                    .endsWith(Long.parseUnsignedLong(words[words.length - 1], 16));
        }
    }

    @Test
    void everyBaseOperationHasABehaviour() {
        // The jump passes over them, but a program is only loaded if all its operations can be simulated.
        String triggers = OperationSet.BASE.all().stream()
                .map(operation -> "0 -> " + (operation.has(Operation.Property.CONTROL_FLOW) ? "gcu." : "u.")
                        + operation.name() + ".1;")
                .collect(Collectors.joining());
        assertThat(run(64, OperationSet.BASE, "end -> gcu.jump.1; ...;" + triggers + "end: 7 -> u.i2;"))
                .hasSize(3)
                .endsWith(7L);
    }

    @Test
    void branchesRelativeJumpsAndHardwareLoops() {
        assertThat(run(
                        32,
                        OperationSet.BASE,
                        "3 -> gcu.i3; 5 -> gcu.i2; 4 -> gcu.bltur.1; 10 -> u.i2; 11 -> u.i2; 12 -> u.i2;"))
                .containsExactly(3L, 5L, 4L, 10L, 12L);
        assertThat(run(32, OperationSet.BASE, "3 -> gcu.callr.1; gcu.ra -> u.i2; 9 -> u.i2; 8 -> u.i2;"))
                .containsExactly(3L, 2L, 8L);
        assertThat(run(32, OperationSet.BASE, "2 -> gcu.i2; 4 -> gcu.hwloop.1; ...; 7 -> u.i2; 8 -> u.i2; 9 -> u.i2;"))
                .containsExactly(2L, 4L, 0L, 7L, 8L, 7L, 8L, 7L, 8L, 7L, 8L, 9L);
    }

    @Test
    void customOperationsRunFromGraphsAndBehaviours() {
        OperationSet operations = OppReaderTest.read(OppReaderTest.SAMPLE);
        assertThat(run(32, operations, "4 -> u.i2; 9 -> u.average.1; u.o1 -> u.i2; u.o2 -> u.i2;"))
                .endsWith(6L, 1L);
        assertThat(run(32, operations, "4 -> u.acc_add.1; 5 -> u.acc_add.1; 0 -> u.acc_read.1; u.o1 -> u.i2;"))
                .endsWith(9L);
        OperationSet silent = OppReaderTest.read(OppReaderTest.SAMPLE.replace("ACC_READ", "PEEK"));
        assertThatThrownBy(() -> run(32, silent, "0 -> u.peek.1;"))
                .hasMessageContainingAll("operation peek of unit u", "neither");
    }
}

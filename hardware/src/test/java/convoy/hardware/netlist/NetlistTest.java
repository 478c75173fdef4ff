package convoy.hardware.netlist;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NetlistTest {
    private final Netlist netlist = new Netlist(Pins.clocked(Net.RUN));
    private final Signal input = netlist.input("a", new Net("a", 32));

    private String text() {
        return netlist.module("example", List.of()).text();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 12})
    void aChainIsCutIntoEvenStages(int stages) {
        Signal sum = input;
        for (int i = 0; i < 12; i++) {
            sum = netlist.wire("sum", 32, "%s + %s", sum, sum.reverse(1));
        }
        netlist.output("result", new Net("result", 32), sum, stages - 1);

        assertThat(Arrays.stream(text().split("// Stage \\d+", -1)).skip(1))
                .hasSize(stages)
                .allSatisfy(stage -> assertThat(stage.lines().filter(line -> line.contains(" + ")))
                        .hasSize(12 / stages));
    }

    @Test
    void onlyWhatIsReadIsCarriedAndTheRestIsListed() {
        netlist.wire("dead", 32, "%s + %s", input, input);
        netlist.output("result", new Net("result", 16), input.bits(11, 4).signExtend(16), 1);

        assertThat(text())
                .contains("reg [11:4] a_s1;", "assign result = {{8{a_s1[11]}}, a_s1};", "reset, a[3:0], a[31:12]};")
                .doesNotContain("dead");
    }
}

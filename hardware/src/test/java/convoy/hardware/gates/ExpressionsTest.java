package convoy.hardware.gates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionsTest {
    /** Constants are folded, so an expression of constants gives its value. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            8'hF0 | 8'h0F & 8'h3C; 252
            4'b1010 ^ ~4'b0011; 246
            {2'b10, {3{2'b01}}}; 149
            8'd6 << 3'd2; 24
            8'd200 >> 2'd3; 25
            4'd3 > 4'd2 ? 8'd7 : 8'd9; 7
            4'd3 <= 4'd2 ? 8'd7 : 1'b0 ? 8'd8 : 8'd9; 9
            {&3'b111, |3'b000, 4'd5 == 4'd5, 4'd5 != 4'd5}; 10
            8'd12 + 8'd3; 15
            $signed(4'b1110) * $signed(2'b01); 254
            """)
    void operatorsHaveVerilogsMeaningAndPrecedence(String expression, int expected) {
        int[] bits = Expressions.build(new GateGraph(), expression, List.of(), 8);

        assertThat(bits)
                .isEqualTo(IntStream.range(0, 8).map(i -> expected >> i & 1).toArray());
    }

    @Test
    void anUnknownOperatorIsNotPassedOver() {
        assertThatThrownBy(() -> Expressions.build(new GateGraph(), "8'd6 / 8'd2", List.of(), 8))
                .hasMessageContaining("unexpected '/'");
    }

    private static Mapping mapped(String format, int width, int... operandWidths) {
        GateGraph graph = new GateGraph();
        List<int[]> operands = Arrays.stream(operandWidths)
                .mapToObj(bits -> Words.of(bits, i -> graph.input(true)))
                .toList();
        Arrays.stream(Expressions.build(graph, format, operands, width)).forEach(bit -> graph.output(bit, false));
        return Mapping.of(graph);
    }

    @Test
    void aLutHoldsAnyFunctionOfSixInputs() {
        Mapping six = mapped("%s & %s | (%s ^ %s) & ~%s | %s", 8, 8, 8, 8, 8, 8, 8);
        Mapping many = mapped("|%s", 1, 32);

        assertThat(six.fewestLuts()).isEqualTo(8);
        assertThat(six.fromBus()).isEqualTo(new Path(1, 0, 0, 0));
        assertThat(many.fewestLuts()).isBetween(7, 11);
        assertThat(many.fromBus().luts()).isBetween(2, 3);
    }

    @Test
    void wiringIsFreeASumRipplesAndAProductIsADspBlock() {
        assertThat(mapped("(%s >> 3'd4) & 32'hFF00", 32, 32)).isEqualTo(Mapping.EMPTY);
        assertThat(mapped("%s + %s", 32, 32, 32).fewestLuts()).isEqualTo(32);
        assertThat(mapped("%s + %s", 32, 32, 32).fromBus()).isEqualTo(new Path(1, 1, 31, 0));
        assertThat(mapped("%s * %s", 32, 16, 16).dsps()).isEqualTo(1);
        assertThat(mapped("%s * 16'd8", 32, 16)).isEqualTo(Mapping.EMPTY);
    }

    @Test
    void aLongDelayIsAShiftRegisterAndWhatNothingReadsIsLeftOut() {
        GateGraph graph = new GateGraph();
        int twice = graph.delayed(graph.delayed(graph.input(true), false), false);
        graph.output(twice, false);
        graph.output(graph.delayed(graph.delayed(graph.delayed(twice, false), false), false), false);
        graph.delayed(graph.input(true), true);

        assertThat(Mapping.of(graph))
                .extracting(Mapping::flipFlops, Mapping::shiftRegisters)
                .containsExactly(2, 1);
    }
}

package convoy.explore.report;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.measure.Outcome;
import convoy.explore.sweep.Row;
import convoy.explore.sweep.SweepResults;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextReportsTest {
    private static List<String> csv(String program, List<Row> rows) {
        return new String(CsvReport.of(new SweepResults(List.of(program), rows)), StandardCharsets.UTF_8)
                .lines()
                .toList();
    }

    @Test
    void aRowHasFiguresOrAReason() {
        assertThat(csv("fir.c", Rows.MIXED))
                .startsWith(
                        "machine,program,status,cycles,instructions,instruction_bits,connections,output_matches,bottleneck,reason,"
                                + "luts,flip_flops,dsps,delay_ns,instruction_memory_bits,time_ns",
                        "small,fir.c,ok,9000,300,60,20,yes,unit: another alu saves 31%,,400,500,2,6.25,18000,56250",
                        "broken,fir.c,bad-machine,,,,,,,it has no bus,,,,,,")
                .contains("wrong,fir.c,ok,500,300,30,10,no,unit: another alu saves 31%,,200,500,2,6.25,9000,3125");
    }

    @Test
    void ofTwoMachinesThatDisagreeNeitherMatches() {
        List<Row> rows = List.of(Rows.ran("a", "p", 1, 1, 1, "this"), Rows.ran("b", "p", 1, 1, 1, "that"));
        assertThat(csv("p", rows).subList(1, 3)).allMatch(line -> line.contains(",no,"));
    }

    @Test
    void aMachineThatAStopLeftUnfinishedKeepsItsRowsButIsNotOnTheFront() {
        Row ran = Rows.ran("m", "a.c", 1, 1, 1, "");
        SweepResults results = new SweepResults(
                List.of("a.c", "b.c"), List.of(ran, new Row(ran.candidate(), ran.cost(), "b.c", new Row.Unfinished())));

        assertThat(new String(CsvReport.of(results), StandardCharsets.UTF_8))
                .contains("m,a.c,ok")
                .doesNotContain("b.c");
        assertThat(Summary.of(results)).isEmpty();
    }

    @Test
    void noCellIsAFormula() {
        List<Row> rows = List.of(
                Rows.failed("=1+1", "@p", Outcome.Stage.RUN, "-2+3\r\n  more"),
                Rows.failed(" +a,\"b\"", "@p", Outcome.Stage.RUN, "<script>"));
        assertThat(csv("@p", rows))
                .endsWith(
                        "'=1+1,'@p,run-error,,,,,,,'-2+3 | more,,,,,,",
                        "\"' +a,\"\"b\"\"\",'@p,run-error,,,,,,,<script>,,,,,,");
    }

    @Test
    void theSummaryIsTheFrontOfTheMachinesThatAgree() {
        assertThat(Summary.of(new SweepResults(List.of("fir.c"), Rows.MIXED))
                        .lines()
                        .skip(1)
                        .map(line -> line.strip().replaceAll(" +", " ")))
                .containsExactly(
                        "9000 20 60 400 6.3 ns small",
                        "3000 40 90 800 6.3 ns medium",
                        "1000 100 200 2000 6.3 ns large");
    }
}

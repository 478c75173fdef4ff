package convoy.explore.report;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.measure.Outcome;
import convoy.common.testing.Browser;
import convoy.explore.sweep.Row;
import convoy.explore.sweep.SweepResults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Leaves its screenshots in {@code target/screenshots}. */
class HtmlReportTest {
    private static final String HOSTILE =
            "</script><script>window.hacked=1</script><img src=x onerror=hacked=1><!--{{data}}$1\\";

    private static Browser browser;

    @TempDir
    Path directory;

    @BeforeAll
    static void start() throws IOException {
        browser = Browser.start();
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void nothingWentWrongOrWasFetched() {
        assertThat(browser.errors()).isEmpty();
        assertThat(browser.run("return performance.getEntriesByType('resource').length"))
                .isEqualTo(0L);
    }

    private void open(String name, List<String> programs, List<Row> rows) throws IOException {
        browser.open(Files.write(directory.resolve(name + ".html"), HtmlReport.of(new SweepResults(programs, rows)))
                .toUri());
        browser.screenshot("report-" + name);
    }

    private static void click(String selector) {
        browser.element(selector).click();
    }

    private static List<String> names(String rows) {
        return browser.texts(rows + " td.name");
    }

    @Test
    void anEmptySweepSaysSo() throws IOException {
        open("empty", List.of("fir.c"), List.of());
        assertThat(browser.texts("#title")).containsExactly("fir.c on 0 machines");
        assertThat(browser.texts("#plot")).containsExactly("No machines to show.");
    }

    @Test
    void theFrontFollowsTheCostAndTheTableSorts() throws IOException {
        open("busy", List.of("fir.c"), Rows.MIXED);
        assertThat(names("tr.front")).containsExactly("large", "medium", "small");
        assertThat(browser.texts("circle.point")).hasSize(5);
        assertThat(browser.texts("circle.front")).hasSize(3);
        assertThat(browser.texts("circle.differs title"))
                .singleElement()
                .asString()
                .startsWith("wrong");
        assertThat(browser.texts("#counts")).containsExactly("5 ran · 1 failed · 1 with another output");

        click("#cost option:nth-child(2)");
        assertThat(names("tr.front")).containsExactly("large", "medium", "narrow");

        click("th:nth-child(7) button");
        assertThat(names("tr")).containsExactly("wrong", "small", "medium", "narrow", "large", "broken");
        click("th:nth-child(7) button");
        assertThat(names("tr")).containsExactly("large", "narrow", "medium", "small", "wrong", "broken");

        click("tbody tr:first-child");
        assertThat(browser.texts("#details h2, #details .finding b")).containsExactly("large", "unit: alu 90% busy");
        assertThat(browser.texts("#details .bars span")).containsExactly("B0", "50%", "alu", "90%", "rf read", "25%");
        click("circle.differs");
        assertThat(names("tr.chosen")).containsExactly("wrong");
        click("#front-only");
        assertThat(names("tr")).hasSize(3);
    }

    @Test
    void whenAllFailTheReasonsShow() throws IOException {
        open(
                "failed",
                List.of("fir.c"),
                List.of(
                        Rows.failed(
                                "tiny.adf",
                                "fir.c",
                                Outcome.Stage.MACHINE,
                                "register file rf: too few registers\nmachine: it has no bus"),
                        Rows.failed(
                                "slow.adf",
                                "fir.c",
                                Outcome.Stage.RUN,
                                "the program did not end within the limit of 1000 cycles")));
        assertThat(browser.texts("#plot").get(0)).contains("no machine ran");
        assertThat(browser.texts("td.status")).containsExactly("bad-machine", "run-error");
        assertThat(browser.texts("#details .finding").get(0)).contains("too few registers", "no bus");
    }

    @Test
    void severalProgramsHaveAMeanAndCanBeSeenApart() throws IOException {
        open(
                "programs",
                List.of("a.c", "b.c"),
                List.of(
                        Rows.ran("both", "a.c", 100, 10, 40, ""),
                        Rows.ran("both", "b.c", 10_000, 10, 40, ""),
                        Rows.ran("one", "a.c", 50, 20, 40, ""),
                        Rows.failed("one", "b.c", Outcome.Stage.COMPILE, "no unit has the operation")));
        assertThat(browser.texts("tbody td:nth-child(4)")).containsExactly("1,000", "");
        click("#program option:nth-child(2)");
        assertThat(browser.texts("tbody td:nth-child(4)")).containsExactly("50", "100");
    }

    @Test
    void aThousandRowsCanBeFiltered() throws IOException {
        List<Row> rows = new ArrayList<>();
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 1000; i++) {
            int buses = 1 + i / 100;
            Row row = Rows.ran(
                    "dsp+buses=" + buses + "+registers=" + (8 + i % 100) + ".adf",
                    "fir.c",
                    50_000 + 200_000 / buses + random.nextInt(40_000),
                    20 * buses + random.nextInt(30),
                    30 * buses,
                    "");
            rows.add(new Row(
                    row.machine(),
                    new TreeMap<>(Map.of("buses", buses, "registers", 8 + i % 100)),
                    row.cost(),
                    row.program(),
                    row.result()));
        }
        open("thousand", List.of("fir.c"), rows);
        assertThat(browser.texts("tbody tr")).hasSize(1000);
        assertThat(browser.texts("circle.point")).hasSize(1000);

        click("#only-0 option:nth-child(4)");
        assertThat(browser.texts("tbody td:nth-child(2)")).hasSize(100).containsOnly("3");
        click("#colour option:nth-child(3)");
        browser.element("#search").sendKeys("=99.");
        assertThat(browser.texts("circle.point")).hasSize(1);
    }

    @Test
    void namesStayText() throws IOException {
        open(
                "hostile",
                List.of(HOSTILE),
                List.of(
                        Rows.ran(HOSTILE, HOSTILE, 10, 10, 10, ""),
                        Rows.failed("=1+1", HOSTILE, Outcome.Stage.RUN, "in " + HOSTILE)));
        assertThat(names("tr")).containsExactly(HOSTILE, "=1+1");
        assertThat(browser.texts("#details h2, tr.failed td.text")).containsExactly(HOSTILE, "in " + HOSTILE);
        assertThat(browser.texts("#title").get(0)).startsWith(HOSTILE);
        assertThat(browser.run("return window.hacked")).isNull();
        assertThat(browser.texts("img")).isEmpty();
    }
}

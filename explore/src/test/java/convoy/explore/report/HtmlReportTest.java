package convoy.explore.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.job.MachineFiles;
import convoy.common.machine.AdfWriter;
import convoy.common.measure.Outcome;
import convoy.common.operation.OperationSearchPath;
import convoy.common.operation.OperationSet;
import convoy.common.operation.OppReader;
import convoy.common.testing.Browser;
import convoy.explore.machine.Cost;
import convoy.explore.machine.Operations;
import convoy.explore.sweep.Candidate;
import convoy.explore.sweep.Row;
import convoy.explore.sweep.SweepResults;
import convoy.hardware.cost.HardwareCost;
import java.io.IOException;
import java.net.URI;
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
import org.openqa.selenium.By;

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
        browser.open(Files.write(
                        directory.resolve(name + ".html"),
                        HtmlReport.of(new SweepResults(programs, rows), "Convoy sweep", ""))
                .toUri());
        browser.screenshot("report-" + name);
    }

    private static void click(String selector) {
        browser.element(selector).click();
    }

    private static void choose(String menu, String option) {
        browser.element("#" + menu)
                .findElement(By.xpath("option[.='" + option + "']"))
                .click();
    }

    private static List<String> column(String key) {
        return browser.texts("td[data-key='" + key + "']");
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
        assertThat(browser.texts("th[data-key=cost]")).containsExactly("LUTs");
        assertThat(column("cost")).containsExactly("200", "2,000", "800", "1,000", "400");
        assertThat(column("time")).containsExactly("3,125", "6,250", "18,750", "50,000", "56,250");
        choose("cost", "connections");
        assertThat(names("tr.front")).containsExactly("large", "medium", "small");
        assertThat(browser.texts("circle.point")).hasSize(5);
        assertThat(browser.texts("circle.front")).hasSize(3);
        assertThat(browser.texts("circle.differs title"))
                .singleElement()
                .asString()
                .startsWith("wrong");
        assertThat(browser.texts("#counts"))
                .containsExactly("4 machines ran with the same output · 1 with another output · 1 failed");

        choose("cost", "instruction bits");
        assertThat(names("tr.front")).containsExactly("large", "medium", "narrow");
        assertThat(column("cost")).containsExactly("30", "200", "90", "40", "60");
        assertThat(column("slower")).containsExactly("−50.0%", "0.0%", "+200.0%", "+700.0%", "+800.0%");

        choose("cost", "connections");
        click("th[data-key=cost] button");
        assertThat(names("tr")).containsExactly("wrong", "small", "medium", "narrow", "large", "broken");
        click("th[data-key=cost] button");
        assertThat(names("tr")).containsExactly("large", "narrow", "medium", "small", "wrong", "broken");

        click("tbody tr:first-child");
        assertThat(browser.texts("#details h2, #details .finding b"))
                .containsExactly("large", "unit: another alu saves 31%");
        assertThat(browser.texts(".reliefs .number")).containsExactly("−31.0%", "+1.0%");
        assertThat(browser.texts("#details .bars span")).containsExactly("B0", "50%", "alu", "90%", "rf read", "25%");
        click("circle.differs");
        assertThat(names("tr.chosen")).containsExactly("wrong");
        click("#front-only");
        assertThat(names("tr")).hasSize(3);
    }

    @Test
    void aSlowClockTakesAMachineOffTheFrontOfRunTime() throws IOException {
        Row deep = Rows.ran("deep", "fir.c", 800, 50, 40, "");
        HardwareCost slow = new HardwareCost(deep.cost().hardware().components(), 12.5, List.of(), 3, 40, List.of());
        open(
                "time",
                List.of("fir.c"),
                List.of(
                        Rows.ran("plain", "fir.c", 1000, 20, 40, ""),
                        new Row(deep.candidate(), new Cost(slow, 50, 1, 9, 1, 16), "fir.c", deep.result())));
        assertThat(names("tr.front")).containsExactly("deep", "plain");

        choose("speed", "run time in ns");
        assertThat(names("tr.front")).containsExactly("plain");
        assertThat(column("slower")).containsExactly("0.0%", "+60.0%");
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
        assertThat(browser.texts("td .status")).containsExactly("bad-machine ", "run-error ");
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
        assertThat(column("cycles")).containsExactly("1,000");
        assertThat(column("finding"))
                .containsExactly("a.c unit: another alu saves 31%", "compile-error b.c no unit has the operation");
        assertThat(browser.texts("#counts")).containsExactly("1 machine ran every program · 1 failed");

        click(".programs button");
        click("tr.failed");
        assertThat(browser.texts("#details .finding")).containsExactly("compile-error: b.c\nno unit has the operation");

        choose("program", "a.c");
        assertThat(column("cycles")).containsExactly("50", "100");
    }

    @Test
    void aFilterMovesNoStarAndTheAddressKeepsEveryChoice() throws IOException {
        open("filtered", List.of("fir.c"), Rows.MIXED);
        choose("cost", "connections");
        browser.element("#search").sendKeys("r");
        assertThat(names("tr")).containsExactly("wrong", "large", "narrow", "broken");
        assertThat(names("tr.front")).containsExactly("large");
        choose("cost", "buses");
        click("th[data-key=machine] button");
        click("tbody tr:nth-child(3)");
        List<String> before = browser.texts("main");
        URI address = URI.create((String) browser.run("return location.href"));

        browser.inNewTab(() -> {
            browser.open(address);
            assertThat(names("tr.chosen")).containsExactly("narrow");
            assertThat(browser.texts("#table, option:checked"))
                    .contains("buses")
                    .anyMatch(before.get(0)::contains);
            assertThat(names("tr")).containsExactly("broken", "large", "narrow", "wrong");
        });
        choose("within", "within 10%");
        assertThat(names("tr")).containsExactly("large");
        browser.run("location.hash = 'machine=gone&cost=gold&sortBy=nothing'; dispatchEvent(new Event('hashchange'))");
        assertThat(names("tr")).hasSize(6);
    }

    @Test
    void aMachinesOwnFilesCanBeSaved() throws IOException {
        Path examples = Path.of(System.getProperty("convoy.root"), "examples/custom-operation");
        OperationSet operations = new OperationSearchPath(List.of(examples)).load();
        byte[] adf = AdfWriter.write(Operations.add(Rows.MACHINE, operations, new Operations.Wanted("crc_byte")));
        Candidate own = Candidate.of(new MachineFiles("some/where/own.adf", adf, operations));
        Row plain = Rows.ran("plain.adf", "fir.c", 10, 10, 10, "");
        open(
                "files",
                List.of("fir.c"),
                List.of(plain, new Row(own, plain.cost(), "fir.c", new Row.Failed(Outcome.Stage.RUN, "it aborted"))));
        assertThat(browser.texts("#save-opp")).isEmpty();
        click("tr.failed");

        assertThat(saved("adf")).containsExactly("own.adf", new String(adf, UTF_8));
        assertThat(saved("svg").get(1)).startsWith("<svg").contains("crc_byte");
        assertThat(new OppReader().add("", saved("opp").get(1).getBytes(UTF_8)).operations())
                .isEqualTo(operations);
    }

    /** The name and the content of the file that a button hands to the browser. */
    private static List<String> saved(String kind) {
        List<?> file = (List<?>) browser.run("""
                let content;
                URL.createObjectURL = blob => { content = blob; return '#'; };
                return new Promise(done => {
                  HTMLAnchorElement.prototype.click = async function () { done([this.download, await content.text()]); };
                  document.getElementById(arguments[0]).click();
                });""", "save-" + kind);
        return file.stream().map(String::valueOf).toList();
    }

    @Test
    void nothingIsCutOffAndOnAPhoneThePanelIsInView() throws IOException {
        String deep = "/home/designer/projects/signal processing/second attempt/machines/";
        String reason =
                "register file rf: too few registers; 5 must remain besides those kept for copies between buses, so add 3 more";
        open(
                "paths",
                List.of("fir.c"),
                List.of(
                        Rows.ran(deep + "old/dsp.adf", "fir.c", 10, 10, 10, ""),
                        Rows.ran(deep + "new/dsp.adf", "fir.c", 20, 10, 10, ""),
                        Rows.failed(deep + "tiny.adf", "fir.c", Outcome.Stage.MACHINE, reason)));
        assertThat(names("tr")).containsExactly("old/dsp.adf", "new/dsp.adf", "tiny.adf");
        assertThat(browser.run(
                        "return [...document.querySelectorAll('#table, td')].some(e => e.scrollWidth > e.clientWidth)"))
                .isEqualTo(false);
        try {
            browser.resize(390, 800);
            browser.run("scrollTo(0, document.body.scrollHeight)");
            click("tr.failed td");
            assertThat(
                            browser.run(
                                    "return document.querySelector('#details .failed').getBoundingClientRect().bottom < innerHeight"))
                    .isEqualTo(true);
            assertThat(browser.element("#details .failed").getText()).endsWith(reason);
        } finally {
            browser.resize(1280, 1000);
        }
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
                    new Candidate(
                            row.machine(),
                            new TreeMap<>(Map.of("buses", buses, "registers", 8 + i % 100)),
                            OperationSet.BASE,
                            () -> Rows.ADF),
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
        assertThat(browser.texts("circle.point:not(.filtered)")).hasSize(1);
    }

    @Test
    void namesStayText() throws IOException {
        open(
                "hostile",
                List.of(HOSTILE),
                List.of(
                        Rows.ran(HOSTILE, HOSTILE, 10, 10, 10, ""),
                        Rows.failed("=1+1", HOSTILE, Outcome.Stage.RUN, "in " + HOSTILE)));
        assertThat(browser.texts("#details .path, tr.failed td.text"))
                .containsExactly(HOSTILE, "run-error in " + HOSTILE);
        assertThat(names("tr").get(0)).isEqualTo(HOSTILE.substring(HOSTILE.lastIndexOf('/') + 1));
        assertThat(browser.texts("#title").get(0)).contains("<img src=x");
        assertThat(browser.run("return window.hacked")).isNull();
        assertThat(browser.texts("img")).isEmpty();
    }
}

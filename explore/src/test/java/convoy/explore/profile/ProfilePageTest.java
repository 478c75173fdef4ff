package convoy.explore.profile;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.testing.Browser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Leaves its screenshots in {@code target/screenshots}. */
class ProfilePageTest {
    private static final String MARKUP = "</script><img src=x onerror=hacked=1><!--{{data}}$1\\";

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

    private void open(String name, Runs.Run run, Instant compiled) throws IOException {
        byte[] page = ProfilePage.of(
                run.profile(), run.usage(), Runs.DSP, MARKUP, List.of(), new SourceTexts(directory, compiled));
        browser.open(Files.write(directory.resolve(name + ".html"), page).toUri());
        browser.screenshot("profile-" + name);
    }

    private static int width(String selector) {
        return browser.element(selector).getSize().getWidth();
    }

    @Test
    void theFlameGraphTheSourceAndTheScheduleAreLinked() throws IOException {
        Files.writeString(directory.resolve("a b.c"), "\uFEFFone\r\ntwo\r\n" + MARKUP + "\r\nx = y / z;\r\n");
        open("loop", Runs.ofLoop("a b.c", MARKUP), Instant.MAX);

        assertThat(browser.texts("#title, #counts")).containsExactly(MARKUP, "1,300 cycles · 30.8% in emulation");
        assertThat(browser.texts(".box")).containsExactly("main", "divide", MARKUP);
        assertThat(browser.texts("#source .text")).containsExactly("one", "two", MARKUP, "x = y / z;");
        assertThat(browser.texts("#source .chosen td")).containsExactly("800", "400", "", "4", "x = y / z;");
        assertThat(browser.texts("#schedule .bus")).containsExactly("B0 · 33%", "B1 · 11%", "B2 · 0%", "B3 · 0%");
        assertThat(browser.texts("#schedule tbody tr")).hasSize(9);
        assertThat(browser.texts("#schedule tbody tr:first-child td"))
                .containsExactly("0", "0", "100", "1 -> alu0.in2", "2 -> alu0.in1t.add", "", "");

        browser.element("#schedule .move button").click();
        assertThat(browser.texts("#source .chosen .text")).containsExactly("one");

        assertThat(width(".box.emulation")).isLessThan(width("#flame") / 3);
        browser.element(".box.emulation").click();
        assertThat(width(".box.emulation")).isEqualTo(width("#flame"));
        assertThat(browser.texts(".callers td")).containsExactly("main at a b.c:4", "400", "30.8%", "100 calls");
        browser.element(".callers button").click();
        assertThat(browser.texts("#source .chosen .text")).containsExactly("x = y / z;");

        browser.element("#functions th:last-child button").click();
        assertThat(browser.texts("#functions .name")).startsWith("divide");
        assertThat(browser.run("return window.hacked")).isNull();
    }

    @Test
    void aSourceThatIsMissingOrNewerIsNoted() throws IOException {
        Runs.Run run = Runs.ofLoop("a.c", "scale");
        open("missing", run, Instant.EPOCH);
        assertThat(browser.texts("#source .note")).singleElement().asString().contains("not found");
        assertThat(browser.texts("#source .heat")).containsExactly("50", "450", "", "800");

        Files.writeString(directory.resolve("a.c"), "shorter");
        open("newer", run, Instant.EPOCH);
        assertThat(browser.texts("#source .note")).singleElement().asString().contains("has changed");
    }

    @Test
    void aRunWithoutLinesOrLoopsSaysSo() throws IOException {
        open("bare", Runs.of("...; ...; ...;", 2, (address, bus) -> null), Instant.EPOCH);
        assertThat(browser.texts(".empty"))
                .containsExactly("The program has no source lines. Compile it with -g.", "The run repeated no loop.");
    }
}

package convoy.ops.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.job.Diagnostic;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ConsoleTest {
    @Test
    void aDiagnosticAndTheEndEraseTheProgressLine() {
        StringWriter text = new StringWriter();
        try (Console console = new Console(new PrintWriter(text), false)) {
            console.report("compile", 3, 8);
            console.draw();
            console.print(Diagnostic.error("broken"));
            console.draw();
        }

        assertThat(text.toString().replace("\r\033[K", "|").replaceAll(" \\(\\d+ s\\)", ""))
                .isEqualTo("|compile 3/8|convoy: error: broken\n|compile 3/8|");
    }

    @Test
    void aMessageWithAPlaceHasItsSeverityOnce() {
        for (Diagnostic.Severity severity : Diagnostic.Severity.values()) {
            Diagnostic placed = Diagnostic.at(new Diagnostic.Position("a.c", 3, 7), severity, "text");
            assertThat(Console.format(placed)).isEqualTo(placed.message());
        }
    }
}

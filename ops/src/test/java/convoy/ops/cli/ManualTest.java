package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.ops.openasip.Executables;
import convoy.ops.testing.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** Holds the manual to its word. docs/extending.md has the conventions. */
class ManualTest {
    /** Its {@code $0} is the launcher. A page's cluster ends with its script. */
    private static final String PRELUDE = """
            set -euo pipefail
            export PATH="${0%/*}:$PATH"
            printf '#!/bin/sh\\nexec convoy "$@"\\n' >convoy && chmod +x convoy
            trap 'jobs -p | xargs -r kill; wait' EXIT
            """;

    private static final String AWAIT_READY =
            " >ready.log &\nuntil grep -qs ^ready ready.log; do kill -0 \\$!; sleep 0.2; done";

    private static ResidentConvoy convoy;

    @BeforeAll
    static void startConvoy(@TempDir Path control) throws IOException, InterruptedException {
        convoy = new ResidentConvoy(control);
    }

    @AfterAll
    static void stopConvoy() {
        convoy.close();
    }

    static Stream<ManualPage> pagesWithCommands() throws IOException {
        return ManualPage.all().stream().filter(page -> !page.script().isEmpty());
    }

    @ParameterizedTest
    @MethodSource("pagesWithCommands")
    @Timeout(300)
    void theCommandsRunAndPrintWhatThePageShows(ManualPage page) throws IOException, InterruptedException {
        String script = String.join("\n", page.script())
                .replace("9092", Integer.toString(Address.freeBlock()))
                .replaceAll("(?m) &$", AWAIT_READY);
        if (script.contains("--target")) {
            NativeBuilds.assumeToolchain();
        }
        assumeTrue(!script.contains("iverilog") || Executables.isOnPath("iverilog"), "needs iverilog");
        Path directory = convoy.directory();
        PathUtils.cleanDirectory(directory);
        PathUtils.copyDirectory(Invocation.ROOT.resolve("examples"), directory.resolve("examples"));

        String output = Invocation.ofProcess(directory, "bash", "-c", PRELUDE + script, convoy.launcher())
                .succeeded()
                .output();

        assertThat(output.lines().map(ManualTest::withoutNumbers))
                .containsAll(
                        page.output().stream().map(ManualTest::withoutNumbers).toList());
    }

    /** Cycles change with every gain of the backend's. */
    private static String withoutNumbers(String line) {
        return line.replaceAll("\\s*(?<![=\\w])[-+]?\\d[\\d.]*", " N");
    }

    @Test
    void theOtherCommandsAreOnesThatConvoyAccepts() throws IOException {
        Pattern command = Pattern.compile("^(?:\\w+=\\S+ )?(?:\\./)?convoy +([^#]+)");
        List<Matcher> commands = ManualPage.all().stream()
                .flatMap(page -> page.samples().stream())
                .map(command::matcher)
                .filter(Matcher::find)
                .toList();

        assertThat(commands)
                .isNotEmpty()
                .allSatisfy(found -> assertThat(new CommandLine(new Main())
                                .parseArgs(found.group(1).split(" +", 0))
                                .hasSubcommand())
                        .isTrue());
    }

    @Test
    void everyCommandAndEveryPageIsListedAndEveryLinkLeadsSomewhere() throws IOException {
        assertThat(new CommandLine(new Main()).getSubcommands().keySet())
                .allSatisfy(name -> assertThat(Invocation.ROOT.resolve("docs/commands.md"))
                        .content()
                        .contains("`" + name));
        Pattern link = Pattern.compile("]\\((?!https:)([^)#]+)");
        for (ManualPage page : ManualPage.all()) {
            assertThat(link.matcher(Files.readString(page.file())).results())
                    .allSatisfy(found -> assertThat(page.file().resolveSibling(found.group(1)))
                            .exists());
            if (!page.file().endsWith("README.md")) {
                assertThat(Invocation.ROOT.resolve("README.md")).content().contains("(docs/" + page + ")");
            }
        }
    }
}

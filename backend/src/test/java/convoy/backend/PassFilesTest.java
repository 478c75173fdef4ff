package convoy.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MirFunction;
import convoy.backend.text.MirParser;
import convoy.backend.text.MirPrinter;
import convoy.common.job.CodeOptions;
import convoy.common.job.OptimizationLevel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the {@code .mir} tests of the passes, which {@code docs/extending.md} describes. */
class PassFilesTest {
    private static final Path DIRECTORY = Machines.ROOT.resolve("backend/src/test/resources/convoy/backend/passes");

    /** Any comment that begins like one, so that a misspelt expectation is an error. */
    private static final Pattern EXPECTATION = Pattern.compile("(?m)^\\s*; *([a-z]+:.*|[a-z]+)$");

    static List<String> files() throws IOException {
        try (Stream<Path> all = Files.walk(DIRECTORY)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> DIRECTORY.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }

    private static Optional<String> setting(String text, String key) {
        Matcher line = Pattern.compile("(?m)^; " + key + ": (.*)$").matcher(text);
        return line.find() ? Optional.of(line.group(1).strip()) : Optional.empty();
    }

    /** What each function misses of its expectations, with what it has become. */
    private static List<String> misses(String file, boolean switchedOn) throws IOException {
        String text = Files.readString(DIRECTORY.resolve(file));
        String pass = setting(text, "pass").orElseThrow();
        InstructionInfo machine = Machines.info(setting(text, "machine").orElseThrow());
        CodeOptions options = CodeOptions.of(OptimizationLevel.valueOf(
                        setting(text, "level").orElse("O3").toUpperCase(Locale.ROOT)))
                .withoutPasses(switchedOn ? List.of() : List.of(pass));
        Passes passes = Machines.passes(machine, options, 16);
        List<MirFunction> functions = MirParser.parse(file, text, machine);
        String[] sections = text.split("(?m)^function ", -1);
        List<String> misses = new ArrayList<>();
        for (int i = 0; i < functions.size(); i++) {
            MirFunction function = functions.get(i);
            passes.verify(Passes.stages().get(Passes.stages().indexOf(pass) - 1), function);
            function.tidy();
            String input = MirPrinter.print(function, machine);
            passes.run(pass, function);
            String output = MirPrinter.print(function, machine);
            List<String> expectations = EXPECTATION
                    .matcher(sections[i + 1])
                    .results()
                    .map(match -> match.group(1).strip())
                    .toList();
            assertThat(expectations).as("the expectations of %s", function).isNotEmpty();
            FileCheck.firstMiss(expectations, input, output).ifPresent(miss -> misses.add(miss + "\n" + output));
        }
        return misses;
    }

    @ParameterizedTest
    @MethodSource("files")
    void passesWithItsPassAndFailsWithout(String file) throws IOException {
        assertThat(misses(file, true)).as(file).isEmpty();
        assertThat(misses(file, false))
                .as("%s with its pass switched off", file)
                .isNotEmpty();
    }

    @Test
    void everyPassHasOneNameAndItsOwnTests() throws IOException {
        List<String> tested = new ArrayList<>();
        for (String file : files()) {
            tested.add(
                    setting(Files.readString(DIRECTORY.resolve(file)), "pass").orElseThrow());
            assertThat(file).startsWith(tested.get(tested.size() - 1) + "/").endsWith(".mir");
        }

        assertThat(Passes.stages()).doesNotHaveDuplicates();
        assertThat(tested).hasSameElementsAs(Passes.names());
    }

    @Test
    void theVerifierNamesThePassAndTheNode() {
        InstructionInfo machine = Machines.info("minimal");
        MirFunction function = MirParser.parse(
                        "test", "function @f\nb:\n%x = parameter.0\n%y = mul %x, %x\nreturn %y", machine)
                .get(0);
        Passes passes = Machines.passes(machine, CodeOptions.of(OptimizationLevel.O3), 16);

        passes.run("hoist-invariants", function);
        assertThatThrownBy(() -> passes.run("hoist-expansions", function))
                .hasMessageContainingAll("after hoist-expansions", "b0, '%1 = mul %0, %0'", "no such operation");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            check: $a = add & check: mul $a, $a | true
            check: mul & check: add             | false
            check: $a = add & check: return $a  | false
            check: add $a, $a                   | false
            check: add %0, 1                    | false
            not: add                            | false
            not: ad                             | true
            unchanged                           | false
            """)
    void patternsMatchWholeWordsInOrder(String expectations, boolean met) {
        String output = "%1 = add %0, 16\n%12 = mul %1, %1\nreturn %12\n";

        assertThat(FileCheck.firstMiss(List.of(expectations.split(" & ")), "", output)
                        .isEmpty())
                .isEqualTo(met);
    }
}

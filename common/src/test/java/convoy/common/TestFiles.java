package convoy.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.common.io.UserFiles;
import convoy.common.machine.AdfReader;
import convoy.common.machine.Machine;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where tests find machines and reference files. */
public final class TestFiles {
    private static final Path ROOT = Path.of(System.getProperty("convoy.root", ".."));

    private TestFiles() {}

    public static Path examplePath(String machine) {
        return ROOT.resolve("examples/machines/" + machine + ".adf");
    }

    public static Machine example(String machine) {
        return AdfReader.read(examplePath(machine));
    }

    /** An example machine with every match of a regular expression replaced in its ADF text. */
    public static Machine edited(String machine, String pattern, String replacement) {
        String text = new String(UserFiles.read(examplePath(machine)), StandardCharsets.UTF_8);
        String changed = text.replaceAll(pattern, replacement);
        assertThat(changed).as("the edit changes the machine").isNotEqualTo(text);
        return AdfReader.read(machine + ".adf", changed.getBytes(StandardCharsets.UTF_8));
    }

    /** Material kept beside the checkout. The calling test is skipped without it. */
    public static Path shared(String name) {
        Path path = ROOT.resolve("../shared").resolve(name);
        assumeTrue(Files.exists(path), "needs ../shared/" + name);
        return path;
    }
}

package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Java code that follows the manual of any release keeps compiling. */
class ManualJavaTest {
    /** The types that the manual names, in the packages where users import them. Add to these, but never change one. */
    private static final List<String> PUBLISHED = List.of(
            "convoy.common.ConvoyException",
            "convoy.common.cluster.ClusterException",
            "convoy.common.cluster.Endpoint",
            "convoy.common.cluster.message.JobId",
            "convoy.common.frontend.ForeignIr",
            "convoy.common.host.Confinement",
            "convoy.common.host.DiskFiles",
            "convoy.common.host.Host",
            "convoy.common.job.CodeOptions",
            "convoy.common.job.Diagnostic",
            "convoy.common.job.Job",
            "convoy.common.job.JobResult",
            "convoy.common.job.MachineFiles",
            "convoy.common.job.NativeTarget",
            "convoy.common.job.OptimizationLevel",
            "convoy.common.job.Progress",
            "convoy.common.llvm.Extractor",
            "convoy.common.llvm.LlvmModule",
            "convoy.common.llvm.Selection",
            "convoy.common.llvm.Symbol",
            "convoy.common.machine.AdfReader",
            "convoy.common.machine.Machine",
            "convoy.common.operation.OperationSearchPath",
            "convoy.common.profile.ExecutionProfile",
            "convoy.common.profile.ProfileFile",
            "convoy.common.program.Program",
            "convoy.common.program.tpef.TpefReader",
            "convoy.common.sim.Fault",
            "convoy.common.sim.OperationBehaviour",
            "convoy.common.sim.Profile",
            "convoy.common.sim.SimulationException",
            "convoy.common.sim.SimulationResult",
            "convoy.common.sim.Simulator",
            "convoy.common.store.DiskCache",
            "convoy.ops.client.ConvoyClient",
            "convoy.ops.client.Jobs",
            "convoy.ops.client.Submission",
            "convoy.ops.compile.Compiler",
            "convoy.ops.compile.Execution",
            "convoy.ops.compile.LinkSession",
            "convoy.ops.compile.Outputs",
            "convoy.ops.compile.Request",
            "convoy.ops.compile.Stage");

    /** Every example gets all of these, so each also proves that every published type is public and in its place. */
    private static final String IMPORTS = Stream.concat(
                    PUBLISHED.stream(),
                    Stream.of("java.nio.file.*", "java.util.*", "static java.nio.charset.StandardCharsets.UTF_8"))
            .map(name -> "import " + name + ";")
            .collect(Collectors.joining());

    private static final Pattern CLASS = Pattern.compile("(?m)^public (?:final )?class (\\w+)");

    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

    /** Shared, so that the jars of the class path are opened once. */
    private static final StandardJavaFileManager FILES = JAVAC.getStandardFileManager(null, null, null);

    @TempDir
    Path directory;

    @AfterAll
    static void closeJars() throws IOException {
        FILES.close();
    }

    static Stream<Arguments> examples() throws IOException {
        return ManualPage.all().stream()
                .flatMap(page -> page.java().stream().map(example -> Arguments.of(page, example)));
    }

    /** An example is a public class, or statements that may use an array {@code bytes}. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("examples")
    void anExampleCompiles(ManualPage page, String example) throws IOException {
        Matcher declared = CLASS.matcher(example);
        boolean isClass = declared.find();
        String text = isClass ? example : "class Example { void run(byte[] bytes) throws Exception {" + example + "}}";

        compile(Files.writeString(
                directory.resolve((isClass ? declared.group(1) : "Example") + ".java"), IMPORTS + "\n" + text));
    }

    @Test
    void theClientsExampleProjectCompiles() {
        compile(Invocation.ROOT.resolve("examples/java-client/src/main/java/example/Submit.java"));
    }

    private void compile(Path source) {
        StringWriter messages = new StringWriter();
        List<String> options = List.of("-proc:none", "-d", directory.toString());
        boolean compiles = JAVAC.getTask(messages, FILES, null, options, null, FILES.getJavaFileObjects(source))
                .call();
        assertThat(compiles).as(messages.toString()).isTrue();
    }
}

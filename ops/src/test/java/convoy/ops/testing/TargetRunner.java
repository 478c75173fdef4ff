package convoy.ops.testing;

import convoy.common.ConvoyException;
import convoy.common.host.Host;
import convoy.common.job.Diagnostic;
import convoy.common.job.JobResult;
import convoy.common.machine.Machine;
import convoy.common.program.tpef.TpefReader;
import convoy.common.sim.Simulator;
import convoy.ops.cli.options.CompileOptions;
import convoy.ops.compile.Compiler;
import convoy.ops.compile.Request;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Compiles programs and simulates them, all in this process. Thread-safe. */
public final class TargetRunner implements AutoCloseable {
    private static final Path ROOT = Path.of(System.getProperty("convoy.root")).toAbsolutePath();
    public static final Path TEST_PROGRAMS = ROOT.resolve("runtime/src/test/c");
    private static final long MAX_CYCLES = 3_000_000_000L;
    private static final int MAX_OUTPUT_BYTES = 64 << 20;

    private static @Nullable TargetRunner shared;

    private final Compiler compiler;
    private final boolean trains;

    /**
     * How a program ended.
     *
     * @param fault a compile error, a runtime error or a nonzero exit status; otherwise empty
     * @param output one character for each byte printed
     */
    public record Outcome(String fault, String output) {
        public boolean succeeded() {
            return fault.isEmpty();
        }
    }

    public TargetRunner(Path cacheDirectory, int threads) {
        this(cacheDirectory, threads, false);
    }

    /** One that {@code trains} compiles for TTAs as {@code --pgo} does. */
    public TargetRunner(Path cacheDirectory, int threads, boolean trains) {
        this.trains = trains;
        compiler = new Compiler(cacheDirectory, threads);
    }

    /** One runner for all tests, so that each machine's plugin and library code is built once. */
    public static synchronized TargetRunner shared() {
        if (shared == null) {
            shared = new TargetRunner(
                    ROOT.resolve("ops/target/test-cache"), Runtime.getRuntime().availableProcessors());
        }
        return shared;
    }

    public static Path exampleMachine(String name) {
        return ROOT.resolve("examples/machines/" + name + ".adf");
    }

    /** {@code arguments} are the options and files of {@code convoy cc}. */
    public Outcome run(Path adf, List<String> arguments) throws InterruptedException {
        return run(request(adf, arguments));
    }

    public static Request request(Path adf, List<String> arguments) {
        return CommandLine.populateCommand(new CompileOptions(), arguments.toArray(String[]::new))
                .request(Request.readMachine(adf));
    }

    public JobResult compile(Request request) throws InterruptedException {
        return trains && request.machine().nativeTarget() == null
                ? compiler.compileTrained(request, MAX_CYCLES)
                : compiler.compile(request);
    }

    public Outcome run(Request request) throws InterruptedException {
        JobResult result = compile(request);
        byte[] tpef = result.tpef();
        if (tpef == null) {
            return new Outcome(
                    result.diagnostics().stream()
                            .filter(Diagnostic::isError)
                            .map(Diagnostic::message)
                            .collect(Collectors.joining("\n")),
                    "");
        }
        Machine machine = request.machine().machine();
        ByteArrayOutputStream output = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(int b) {
                if (size() == MAX_OUTPUT_BYTES) {
                    throw new ConvoyException("the program prints without end");
                }
                super.write(b);
            }
        };
        String fault;
        try {
            int status = new Simulator(
                            machine, request.machine().operations(), TpefReader.read("the program", tpef, machine))
                    .output(output)
                    .host(Host.empty())
                    .maxCycles(MAX_CYCLES)
                    .run()
                    .exitStatus();
            fault = status == 0 ? "" : "exit status " + status;
        } catch (ConvoyException e) {
            fault = String.valueOf(e.getMessage());
        }
        return new Outcome(fault, output.toString(StandardCharsets.ISO_8859_1));
    }

    @Override
    public void close() {
        compiler.close();
    }
}

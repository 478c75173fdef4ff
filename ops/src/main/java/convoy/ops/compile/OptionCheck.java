package convoy.ops.compile;

import convoy.common.ConvoyException;
import convoy.common.frontend.ToolRun;
import convoy.common.job.LlvmOptions;
import convoy.common.job.NativeTarget;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Has LLVM's own programs try out options. Its library would ignore a wrong one, or end the process. */
public final class OptionCheck {
    private OptionCheck() {}

    public static void llvmOptions(List<String> options) throws InterruptedException {
        LlvmOptions.check(options);
        if (!options.isEmpty()) {
            run(
                    "llvm-link",
                    "-mllvm",
                    Stream.concat(options.stream(), Stream.of("-S", "-")).toList());
        }
    }

    static void target(NativeTarget target) throws InterruptedException {
        target.check();
        if (!target.cpu().isEmpty() || !target.features().isEmpty()) {
            run(
                    "llc",
                    "-mcpu or -mattr",
                    List.of("-mtriple=" + target.triple(), "-mcpu=" + target.cpu(), "-mattr=" + target.features()));
        }
    }

    private static void run(String program, String place, List<String> arguments) throws InterruptedException {
        ToolRun run = ToolRun.of(program, arguments, Path.of(""), new byte[0]);
        if (!run.succeeded() || !run.messages().isEmpty()) {
            String cause = run.messages().lines().findFirst().orElse("LLVM refuses it");
            throw new ConvoyException(place + ": "
                    + cause.replaceFirst("^(\\S*" + program + "|LLVM ERROR): ", "")
                            .replaceFirst("\\s+(Try: |\\(ignoring ).*", ""));
        }
    }
}

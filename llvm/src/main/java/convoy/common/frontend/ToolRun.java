package convoy.common.frontend;

import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.llvm.LlvmTools;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What one of LLVM's programs wrote, and whether it succeeded. */
public record ToolRun(boolean succeeded, byte[] output, String messages) {
    /** Each of these would let the environment change the program. */
    private static final List<String> IGNORED_VARIABLES =
            List.of("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS");

    /** How a process ends that has run out of stack: by SIGSEGV. */
    private static final int SEGMENTATION_FAULT = 128 + 11;

    /** Runs its arguments with 512 MiB of stack, or with as much as is allowed. */
    private static final List<String> WITH_DEEP_STACK =
            List.of("/bin/sh", "-c", "ulimit -s 524288 2>/dev/null || ulimit -s $(ulimit -H -s); exec \"$@\"", "sh");

    /** Runs the program in a child process, so that an input that crashes LLVM costs only a message. */
    public static ToolRun of(String program, List<String> arguments, Path directory, byte[] input)
            throws InterruptedException {
        return of(List.of(), program, arguments, directory, input);
    }

    /** LLVM's programs recurse as deeply as their input nests, so one that overflows the usual stack is run again. */
    private static ToolRun of(
            List<String> launcher, String program, List<String> arguments, Path directory, byte[] input)
            throws InterruptedException {
        List<String> command = new ArrayList<>(launcher);
        command.add(LlvmTools.path(program).toString());
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory.toAbsolutePath().toFile());
        builder.environment().keySet().removeAll(IGNORED_VARIABLES);
        // Fixes __DATE__ and __TIME__.
        builder.environment().put("SOURCE_DATE_EPOCH", "0");
        try {
            Process process = builder.start();
            try (InputStream out = process.getInputStream();
                    InputStream errors = process.getErrorStream()) {
                var messages = Threads.start(program + " messages", errors::readAllBytes);
                send(input, process);
                byte[] output = out.readAllBytes();
                String text = new String(Threads.await(messages), StandardCharsets.UTF_8);
                int status = process.waitFor();
                return status == SEGMENTATION_FAULT && launcher.isEmpty()
                        ? of(WITH_DEEP_STACK, program, arguments, directory, input)
                        : new ToolRun(status == 0, output, text.stripTrailing());
            } finally {
                process.destroy();
            }
        } catch (IOException e) {
            throw new ConvoyException("cannot run " + program + ": " + e.getMessage(), e);
        }
    }

    /** LLVM's programs read all their input before they write. */
    private static void send(byte[] input, Process process) {
        try (var in = process.getOutputStream()) {
            in.write(input);
        } catch (IOException ignored) {
            // The program has ended early, and its messages say why.
        }
    }
}

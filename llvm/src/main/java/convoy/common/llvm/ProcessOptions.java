package convoy.common.llvm;

import convoy.common.job.LlvmOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/** LLVM's command-line options. They hold for the whole process and cannot be taken back. */
public final class ProcessOptions {
    private static @Nullable List<String> applied;
    private static volatile Map<String, Pattern> remarks = Map.of();

    private ProcessOptions() {}

    /** Only for a process that does nothing else. Throws if it has been given other options before. */
    public static synchronized void apply(List<String> options) {
        if (options.equals(applied)) {
            return;
        }
        if (applied != null) {
            throw new IllegalStateException("LLVM already has the options " + applied);
        }
        LlvmOptions.check(options);
        Map<String, Pattern> patterns = new HashMap<>();
        for (String kind : List.of("", "-missed", "-analysis")) {
            LlvmOptions.remarks(options, kind).ifPresent(passes -> patterns.put(kind, passes));
        }
        remarks = patterns;
        applied = List.copyOf(options);
        LlvmTools.loadLibrary();
        String[] arguments =
                Stream.concat(Stream.of("convoy"), options.stream()).toArray(String[]::new);
        try (PointerPointer<BytePointer> vector = new PointerPointer<>(arguments)) {
            LLVM.LLVMParseCommandLineOptions(arguments.length, vector, null);
        }
    }

    static boolean wantsRemark(String kind, String pass) {
        Pattern passes = remarks.get(kind);
        return passes != null && passes.matcher(pass).find();
    }
}

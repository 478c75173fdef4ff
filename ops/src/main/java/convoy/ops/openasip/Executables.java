package convoy.ops.openasip;

import java.io.File;
import java.util.Arrays;

/** Looks for programs as a shell does. */
public final class Executables {
    private Executables() {}

    public static boolean isOnPath(String program) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .anyMatch(directory -> new File(directory, program).canExecute());
    }
}

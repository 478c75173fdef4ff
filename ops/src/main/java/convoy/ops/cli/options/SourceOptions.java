package convoy.ops.cli.options;

import convoy.common.frontend.Libcxx;
import convoy.ops.compile.Sources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The input files, and the options that go to Clang. */
@Command
public final class SourceOptions {
    /** In the order given, which matters between {@code -D} and {@code -U}. */
    private final List<String> flags = new ArrayList<>();

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "C, C++, .ll, .bc, .o and .a files.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = {"-l", "--library-link"},
            paramLabel = "NAME",
            description = "Link what is needed of libNAME.a.")
    private List<String> libraries = new ArrayList<>();

    @Option(
            names = {"-L", "--library-directory"},
            paramLabel = "DIR",
            description = "Search DIR for libraries.")
    private List<Path> libraryDirectories = new ArrayList<>();

    @Option(
            names = {"-I", "--include-directory"},
            paramLabel = "DIR",
            description = "Search DIR for headers.")
    void include(String directory) {
        flags.addAll(List.of("-I", directory));
    }

    @Option(
            names = {"-D", "--preprocessor-define"},
            paramLabel = "NAME[=VALUE]",
            description = "Define a macro.")
    void define(String macro) {
        flags.addAll(List.of("-D", macro));
    }

    @Option(names = "-U", paramLabel = "NAME", description = "Undefine a macro.")
    void undefine(String macro) {
        flags.addAll(List.of("-U", macro));
    }

    @Option(
            names = "--libcxx",
            paramLabel = "DIR|none",
            description = "Take libc++'s headers from DIR, not from where they are installed.")
    void libcxx(String place) {
        flags.add(place.equals("none") ? Libcxx.NONE : Libcxx.NAMED + place);
    }

    /** {@link CompilerDialect} rewrites {@code -W}, {@code -f}, {@code -std} and their like to this. */
    @Option(names = CompilerDialect.CLANG_FLAG, hidden = true)
    void pass(String flag) {
        flags.add(flag);
    }

    /** {@code needsLines} adds {@code -g}. */
    public Sources sources(boolean needsLines) {
        List<String> all = new ArrayList<>(flags);
        if (needsLines) {
            all.add("-g");
        }
        return new Sources(
                List.copyOf(files), List.copyOf(all), List.copyOf(libraries), List.copyOf(libraryDirectories));
    }
}

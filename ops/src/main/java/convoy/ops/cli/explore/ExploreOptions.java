package convoy.ops.cli.explore;

import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.console.Console;
import convoy.ops.cli.console.Overwriting;
import convoy.ops.cli.options.InputOptions;
import convoy.ops.cli.options.MeasureOptions;
import convoy.ops.explore.ProgramRequest;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code sweep} and {@code prune} both take: the programs, and where to measure them. */
final class ExploreOptions extends CommandPart {
    private static final String SEPARATOR = "--";
    private static final int CLUSTER_JOBS = 16;
    private static final int MAX_CLUSTER_JOBS = 1024;

    @Parameters(
            paramLabel = "PROGRAM",
            description = "After --, the options and files of cc. Another -- starts another program.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--each", description = "Take each file as a program of its own.")
    private boolean each;

    @Option(
            names = "--cluster-jobs",
            paramLabel = "N",
            description = "Keep N jobs on the cluster at once (default: 16).")
    private int clusterJobs = CLUSTER_JOBS;

    /** Options of {@code cc} that may also stand before the first {@code --}, for all programs. */
    private final List<String> shared = new ArrayList<>();

    @Option(
            names = "--max-cycles",
            paramLabel = "N",
            description = "Fail a run that takes longer (default: a billion).")
    void maxCycles(String value) {
        shared.add("--max-cycles=" + value);
    }

    @Option(names = "--measure", paramLabel = "FUNCTION", description = MeasureOptions.FUNCTION_HELP)
    void measure(String value) {
        shared.add("--measure=" + value);
    }

    @Option(names = "--calls", paramLabel = "N", description = MeasureOptions.CALLS_HELP)
    void calls(String value) {
        shared.add("--calls=" + value);
    }

    @Option(names = InputOptions.ARGUMENT, paramLabel = "WORD", description = InputOptions.ARGUMENT_HELP)
    void argument(String value) {
        shared.addAll(List.of(InputOptions.ARGUMENT, value));
    }

    @Option(names = "--stdin", paramLabel = "FILE", description = InputOptions.STDIN_HELP)
    void standardInput(String value) {
        shared.add("--stdin=" + value);
    }

    @Option(names = "--files", paramLabel = "DIR", description = InputOptions.FILES_HELP)
    void files(String value) {
        shared.add("--files=" + value);
    }

    @Option(names = "-j", paramLabel = "THREADS", description = "Work on this many threads (default: all cores).")
    void threads(String value) {
        shared.add("-j=" + value);
    }

    @Option(names = "--cache-dir", paramLabel = "DIR", description = "Keep all caches here (default: ~/.cache/convoy).")
    void cacheDirectory(String value) {
        shared.add("--cache-dir=" + value);
    }

    @Option(
            names = "--cluster",
            paramLabel = "HOST:PORT",
            description = "Compile and simulate on this cluster; 'embedded' starts a temporary one.")
    void cluster(String value) {
        shared.add("--cluster=" + value);
    }

    /** For a command whose machine stands first without an option, and so is among the words too. */
    void dropFirstWord() {
        words.remove(0);
    }

    /** Their names are distinct. */
    List<ProgramRequest> programs() {
        if (words.isEmpty()) {
            throw wrong("name the program's files after --, as in: -- fir.c");
        }
        List<ProgramRequest> programs = new ArrayList<>();
        List<ProgramNames.Spelling> spellings = new ArrayList<>();
        for (List<String> group : groups()) {
            ProgramOptions options = parse(group, commandLine().getErr());
            List<String> others = options.files().stream().map(Path::toString).toList();
            for (List<Path> files :
                    each ? options.files().stream().map(List::of).toList() : List.of(options.files())) {
                ProgramRequest program = options.program(files);
                programs.add(program);
                spellings.add(new ProgramNames.Spelling(
                        program.name(),
                        group.stream()
                                .filter(word -> !word.equals(program.name()) && !(each && others.contains(word)))
                                .toList()));
            }
        }
        Iterator<String> names = ProgramNames.distinct(spellings).iterator();
        return programs.stream()
                .map(program ->
                        new ProgramRequest(names.next(), program.request(), program.maxCycles(), program.input()))
                .toList();
    }

    /** Threads, cache and cluster serve all programs, wherever they are named. */
    Workshop open(Console console) {
        if (clusterJobs < 1 || clusterJobs > MAX_CLUSTER_JOBS) {
            throw wrong("--cluster-jobs must be from 1 to " + MAX_CLUSTER_JOBS);
        }
        return new Workshop(allOptions(), clusterJobs, console);
    }

    void checkOutputs(List<Path> machines, List<Path> outputs) {
        ProgramOptions all = allOptions();
        Overwriting.checkOutputs(
                command(),
                Stream.of(machines.stream(), all.files().stream(), all.input.inputs())
                        .flatMap(files -> files),
                outputs);
    }

    private List<List<String>> groups() {
        List<List<String>> groups = new ArrayList<>(List.of(new ArrayList<>()));
        for (String word : words) {
            if (word.equals(SEPARATOR)) {
                groups.add(new ArrayList<>());
            } else {
                groups.get(groups.size() - 1).add(word);
            }
        }
        return groups;
    }

    private ProgramOptions allOptions() {
        // Notes about ignored options are printed when each program is read.
        return parse(groups().stream().flatMap(List::stream).toList(), new PrintWriter(Writer.nullWriter()));
    }

    private ProgramOptions parse(List<String> group, PrintWriter notes) {
        return ProgramOptions.parse(
                Stream.concat(shared.stream(), group.stream()).toList(), commandLine(), notes);
    }
}

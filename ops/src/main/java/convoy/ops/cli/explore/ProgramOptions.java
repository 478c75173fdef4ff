package convoy.ops.cli.explore;

import convoy.ops.cli.cluster.ClusterOptions;
import convoy.ops.cli.options.CompileOptions;
import convoy.ops.cli.options.InputOptions;
import convoy.ops.compile.Sources;
import convoy.ops.explore.ProgramRequest;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The words after a {@code --}: the options and files of {@code cc}. */
@Command
final class ProgramOptions {
    private static final long DEFAULT_MAX_CYCLES = 1_000_000_000;

    @Mixin
    final CompileOptions compile = new CompileOptions();

    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    final InputOptions input = new InputOptions();

    @Option(names = "--max-cycles")
    long maxCycles = DEFAULT_MAX_CYCLES;

    /** Mistakes are reported as the command's own. */
    static ProgramOptions parse(List<String> words, CommandLine command, PrintWriter notes) {
        ProgramOptions options = new ProgramOptions();
        try {
            new CommandLine(options).setErr(notes).parseArgs(words.toArray(String[]::new));
        } catch (ParameterException mistake) {
            boolean misplaced = mistake instanceof UnmatchedArgumentException unknown
                    && command.getCommandSpec()
                                    .findOption(unknown.getUnmatched().get(0).split("=", 2)[0])
                            != null;
            throw new ParameterException(
                    command, mistake.getMessage() + (misplaced ? "; it goes before the first --" : ""), mistake);
        }
        if (options.maxCycles < 1) {
            throw new ParameterException(command, "--max-cycles must be positive");
        }
        return options;
    }

    List<Path> files() {
        return compile.sources().files();
    }

    /** A program of some of the files. It is named after the first. */
    ProgramRequest program(List<Path> files) {
        Sources all = compile.sources();
        Sources sources = new Sources(files, all.clangFlags(), all.libraries(), all.libraryDirectories());
        return new ProgramRequest(
                files.get(0).toString(),
                machine -> compile.request(machine).with(sources),
                maxCycles,
                input.collector());
    }
}

package convoy.ops.cli;

import convoy.cluster.kafka.Preloading;
import convoy.common.BuildId;
import convoy.common.job.Diagnostic;
import convoy.common.llvm.LlvmTools;
import convoy.ops.cli.cc.CcCommand;
import convoy.ops.cli.cluster.CancelCommand;
import convoy.ops.cli.cluster.ClusterCommand;
import convoy.ops.cli.cluster.ClusterOptions;
import convoy.ops.cli.cluster.CoordinatorCommand;
import convoy.ops.cli.cluster.StatusCommand;
import convoy.ops.cli.cluster.SubmitCommand;
import convoy.ops.cli.cluster.WaitCommand;
import convoy.ops.cli.cluster.WorkerCommand;
import convoy.ops.cli.console.Console;
import convoy.ops.cli.explore.DesignCommand;
import convoy.ops.cli.explore.PruneCommand;
import convoy.ops.cli.explore.SweepCommand;
import convoy.ops.cli.options.InputOptions;
import convoy.ops.cli.program.AsmCommand;
import convoy.ops.cli.program.DebugCommand;
import convoy.ops.cli.program.DisasmCommand;
import convoy.ops.cli.program.ExtractCommand;
import convoy.ops.cli.program.ImageCommand;
import convoy.ops.cli.program.RtlCommand;
import convoy.ops.cli.program.SimCommand;
import convoy.ops.compile.Compiler;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code convoy} command. It exits with 0 for success, 1 if the input or the job failed, 2 for wrong usage. */
@Command(
        name = "convoy",
        mixinStandardHelpOptions = true,
        description = "Compiles C for transport-triggered processors.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  convoy cc -a examples/machines/dsp.adf examples/demo/*.c --run",
            "  convoy machine check examples/machines/dsp.adf",
            "  convoy cc --help"
        },
        subcommands = {
            CcCommand.class,
            SimCommand.class,
            DebugCommand.class,
            AsmCommand.class,
            DisasmCommand.class,
            ImageCommand.class,
            RtlCommand.class,
            ExtractCommand.class,
            MachineCommand.class,
            SweepCommand.class,
            PruneCommand.class,
            DesignCommand.class,
            ClusterCommand.class,
            CoordinatorCommand.class,
            WorkerCommand.class,
            SubmitCommand.class,
            WaitCommand.class,
            StatusCommand.class,
            CancelCommand.class,
            CacheCommand.class,
            CompletionCommand.class,
        })
public final class Main {
    public static void main(String[] arguments) throws InterruptedException {
        System.exit(runAtStart(arguments));
    }

    /** Loads what the command will need while its options are being read. */
    static int runAtStart(String[] arguments) throws InterruptedException {
        boolean usesCluster = ClusterOptions.seemsRemote(arguments);
        boolean compilesOnly = Arrays.asList(arguments).contains("-c");
        Thread warmUp = new Thread(
                usesCluster ? Preloading::tables : compilesOnly ? Compiler::warmUpFrontEnd : Compiler::warmUp,
                "warm-up");
        // What fails there fails again where it is needed, and is reported from that place.
        warmUp.setUncaughtExceptionHandler((thread, failure) -> {});
        boolean compiles = arguments.length > 0 && arguments[0].equals("cc");
        if (compiles && !usesCluster) {
            LlvmTools.loadUnpacked();
        }
        if (usesCluster || compiles) {
            warmUp.start();
        }
        // Picocli would search every jar for Groovy, and load converters for types that no option has.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        int status = run(arguments);
        warmUp.join();
        return status;
    }

    /** Runs a command on the standard streams, and returns its exit status. */
    public static int run(String... arguments) {
        // Describing a command to picocli is slow, so only the one that is named gets described.
        for (Class<?> command : Main.class.getAnnotation(Command.class).subcommands()) {
            String name = command.getAnnotation(Command.class).name();
            if (arguments.length > 0 && name.equals(arguments[0])) {
                String[] words = Arrays.copyOfRange(arguments, 1, arguments.length);
                boolean runs = command == SimCommand.class
                        || Arrays.stream(words).anyMatch(List.of("--run", "--pgo")::contains);
                return configure(new CommandLine(command).setCommandName("convoy " + name))
                        .execute(runs ? InputOptions.keepingAtSigns(words) : words);
            }
        }
        return configure(new CommandLine(new Main())).execute(arguments);
    }

    private static CommandLine configure(CommandLine commandLine) {
        Handlers handlers = new Handlers();
        setVersion(commandLine, handlers);
        return commandLine.setParameterExceptionHandler(handlers).setExecutionExceptionHandler(handlers);
    }

    private static void setVersion(CommandLine commandLine, IVersionProvider version) {
        commandLine.getCommandSpec().versionProvider(version);
        for (CommandLine subcommand : commandLine.getSubcommands().values()) {
            setVersion(subcommand, version);
        }
    }

    /** Not lambdas: Java cannot record those for picocli's old class files, and would generate them at every start. */
    private static final class Handlers
            implements IParameterExceptionHandler, IExecutionExceptionHandler, IVersionProvider {
        @Override
        public int handleParseException(ParameterException mistake, String[] arguments) {
            return reportUsage(mistake);
        }

        @Override
        public int handleExecutionException(Exception failure, CommandLine command, ParseResult parsed) {
            command.getErr().println(Console.format(Diagnostic.of(command.getCommandName(), failure)));
            command.getErr().flush();
            return ExitCode.SOFTWARE;
        }

        @Override
        public String[] getVersion() {
            return new String[] {
                "convoy "
                        + Objects.requireNonNullElse(
                                Main.class.getPackage().getImplementationVersion(), "(unpackaged)"),
                "LLVM " + BuildId.LLVM_VERSION + ", build " + BuildId.current()
            };
        }
    }

    private static int reportUsage(ParameterException mistake) {
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        PrintWriter errors = mistake.getCommandLine().getErr();
        boolean unknownCommand = !command.subcommands().isEmpty() && mistake instanceof UnmatchedArgumentException;
        errors.println("convoy: error: "
                + (unknownCommand
                        ? "'"
                                + ((UnmatchedArgumentException) mistake)
                                        .getUnmatched()
                                        .get(0) + "' is no command or option of " + command.qualifiedName()
                        : mistake.getMessage()));
        if (!command.subcommands().isEmpty()) {
            mistake.getCommandLine().usage(errors);
        } else {
            UnmatchedArgumentException.printSuggestions(mistake, errors);
            errors.println("See '" + command.qualifiedName() + " --help'.");
        }
        errors.flush();
        return ExitCode.USAGE;
    }
}

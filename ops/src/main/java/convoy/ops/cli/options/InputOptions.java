package convoy.ops.cli.options;

import convoy.common.host.Confinement;
import convoy.common.host.DiskFiles;
import convoy.common.host.Host;
import convoy.common.host.InputCollector;
import convoy.common.host.PrivateFiles;
import convoy.common.io.UserFiles;
import convoy.ops.cli.console.CommandPart;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that give a simulated program its input. */
public final class InputOptions extends CommandPart {
    public static final String ARGUMENT = "--arg";
    public static final String ARGUMENT_HELP = "Give the program an argument.";
    public static final String STDIN_HELP = "Give the program FILE as its standard input.";
    public static final String FILES_HELP = "Let the program reach DIR as well as the working directory.";

    @Option(names = ARGUMENT, paramLabel = "WORD", description = ARGUMENT_HELP, parameterConsumer = AnyWord.class)
    private List<String> arguments = new ArrayList<>();

    @Option(names = "--stdin", paramLabel = "FILE", description = STDIN_HELP)
    private @Nullable Path inputFile;

    @Option(names = "--files", paramLabel = "DIR", description = FILES_HELP)
    private List<Path> directories = new ArrayList<>();

    private @Nullable InputStream input;
    private boolean trained;

    /** Takes the next word whatever it looks like. Picocli would refuse one that is an option of Convoy's. */
    @SuppressWarnings("JdkObsolete") // picocli hands over a Stack.
    public static final class AnyWord implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
            if (words.isEmpty()) {
                throw new ParameterException(command.commandLine(), ARGUMENT + " needs a value");
            }
            List<String> taken = new ArrayList<>(option.<List<String>>getValue());
            taken.add(words.pop());
            option.setValue(taken);
        }
    }

    /** Adds the words that follow the program's file. Without {@code --}, they are more likely a mistake. */
    public void addArguments(List<String> words) {

        List<String> all = commandLine().getParseResult().expandedArgs();
        if (!words.isEmpty() && (!all.contains("--") || all.indexOf("--") >= all.size() - words.size())) {
            throw wrong("'" + words.get(0) + "' is no option; a program's arguments go after --");
        }
        arguments.addAll(words);
    }

    /** Picocli replaces {@code @FILE} by that file's words even after {@code --}, where the word is the program's. */
    public static String[] keepingAtSigns(String[] words) {
        String[] escaped = words.clone();
        boolean programs = false;
        for (int i = 0; i < words.length; i++) {
            escaped[i] = programs && words[i].length() > 1 && words[i].startsWith("@") ? "@" + words[i] : words[i];
            programs |= words[i].equals("--");
        }
        return escaped;
    }

    public Stream<Path> inputs() {
        return Stream.ofNullable(inputFile);
    }

    /** Refuses, before any work is done, a missing file or directory, and input without the options that would run on it. */
    public void validate(boolean runs, String neededOptions) {
        if (arguments.isEmpty() && inputFile == null && directories.isEmpty()) {
            return;
        }
        if (!runs) {
            throw wrong("a program's arguments, --stdin and --files go with " + neededOptions);
        }
        confinement();
        input();
    }

    /** For the run that the user sees, which changes the real files. */
    public Host host() {
        if (trained) {
            try {
                input().reset();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new Host(arguments, input(), new DiskFiles(confinement())).terminal(isTyped());
    }

    /** For a run whose effects are dropped. What it reads of standard input, {@link #host} then gives again. */
    public Host trainingHost() {
        trained = true;
        input().mark(Integer.MAX_VALUE);
        return new Host(
                arguments,
                isTyped() ? InputStream.nullInputStream() : input(),
                new PrivateFiles(new InputCollector(arguments, new byte[0], confinement())));
    }

    /** For many runs, whose standard input is empty unless a file was named. */
    public InputCollector collector() {
        return new InputCollector(
                arguments, inputFile == null ? new byte[0] : UserFiles.read(inputFile), confinement());
    }

    private Confinement confinement() {
        return new Confinement(Path.of(""), directories);
    }

    /** Java cannot tell whether standard input alone is a terminal. */
    private boolean isTyped() {
        try {
            return inputFile == null
                    && Files.readSymbolicLink(Path.of("/proc/self/fd/0"))
                            .toString()
                            .matches("/dev/(pts/|tty).*");
        } catch (IOException e) {
            return false;
        }
    }

    private InputStream input() {
        if (input == null) {
            input = inputFile == null
                    ? new BufferedInputStream(System.in)
                    : new ByteArrayInputStream(UserFiles.read(inputFile));
        }
        return input;
    }
}

package convoy.common.host;

import java.io.InputStream;
import java.util.List;

/** What one run of a program can reach besides its machine. */
public final class Host {
    /** The same for every program, so that cycles do not depend on what its file is called. */
    static final String PROGRAM_NAME = "program";

    final List<String> arguments;
    final InputStream input;
    final ProgramFiles files;
    boolean terminal;
    boolean clockWasRead;

    /** The arguments follow {@code argv[0]}. The input is left open. */
    public Host(List<String> arguments, InputStream input, ProgramFiles files) {
        this.arguments = List.copyOf(arguments);
        this.input = input;
        this.files = files;
    }

    /** No arguments and no input, in an empty directory that ends with the run. */
    public static Host empty() {
        return new Host(List.of(), InputStream.nullInputStream(), new PrivateFiles(new EmptyDirectory()));
    }

    /** Says whether someone types the input. If so, {@code read} returns after each line. */
    public Host terminal(boolean typed) {
        terminal = typed;
        return this;
    }

    public boolean clockWasRead() {
        return clockWasRead;
    }
}

package convoy.common.host;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A program's input as it travels with a job. A run from it touches no disk.
 *
 * @param lookups what each path that the program is known to try leads to, sorted
 * @param files the content of those that it is known to read, sorted
 */
public record ProgramInput(List<String> arguments, byte[] standardInput, List<Lookup> lookups, List<Content> files) {
    /** For standard input and the files together. */
    public static final int MAX_BYTES = 32 << 20;

    public static final ProgramInput NONE = new ProgramInput(List.of(), new byte[0], List.of(), List.of());

    public record Lookup(String path, Entry entry) {}

    public record Content(String target, byte[] bytes) {}

    /** Which paths and files an input holds. */
    public record Index(List<String> paths, List<String> targets) {
        public static final Index EMPTY = new Index(List.of(), List.of());
    }

    /** The program wants a file that did not travel. Only the client can say what is there. */
    public static final class Incomplete extends RuntimeException {
        private static final long serialVersionUID = 1;

        Incomplete(String path) {
            super(path + " is not part of the job");
        }
    }

    public Index index() {
        return new Index(
                lookups.stream().map(Lookup::path).toList(),
                files.stream().map(Content::target).toList());
    }

    /** Whether it holds nothing at all, so that a job need not carry it. */
    public boolean isEmpty() {
        return arguments.isEmpty() && standardInput.length == 0 && lookups.isEmpty();
    }

    /** For one run on these arguments and this standard input. */
    public Host host(ProgramFiles programFiles) {
        return new Host(arguments, new ByteArrayInputStream(standardInput), programFiles);
    }

    /** Its methods throw {@link Incomplete} for anything else than what is here. */
    public Originals originals() {
        return new Packed(
                lookups.stream().collect(Collectors.toMap(Lookup::path, Lookup::entry)),
                files.stream().collect(Collectors.toMap(Content::target, Content::bytes)));
    }

    private record Packed(Map<String, Entry> entries, Map<String, byte[]> contents) implements Originals {
        @Override
        public Entry look(String path) {
            return find(entries, path);
        }

        @Override
        public byte[] content(String target) {
            return find(contents, target);
        }

        private static <T> T find(Map<String, T> known, String path) {
            T found = known.get(path);
            if (found == null) {
                throw new Incomplete(path);
            }
            return found;
        }
    }
}

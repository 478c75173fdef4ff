package convoy.common.host;

import convoy.common.ConvoyException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Learns from runs on the client which files a program uses, so that only those travel and count in cache keys. It reads
 * each file once, so all runs see the same content. Thread-safe.
 */
public final class InputCollector implements Originals {
    private final List<String> arguments;
    private final byte[] standardInput;
    private final Originals source;
    private final Map<String, Entry> entries = new HashMap<>();
    private final Map<String, byte[]> contents = new HashMap<>();
    private final SortedSet<String> usedPaths = new TreeSet<>();
    private final SortedSet<String> usedTargets = new TreeSet<>();

    /** Throws if standard input alone exceeds the limit. */
    public InputCollector(List<String> arguments, byte[] standardInput, Originals source) {
        this.arguments = List.copyOf(arguments);
        this.standardInput = standardInput;
        this.source = source;
        checkSize("standard input", standardInput.length);
    }

    /** For a program that is given nothing. */
    public static InputCollector empty() {
        return new InputCollector(List.of(), new byte[0], new EmptyDirectory());
    }

    @Override
    public synchronized Entry look(String path) {
        usedPaths.add(path);
        return entry(path);
    }

    /** Throws if the file takes the input beyond its limit. */
    @Override
    public synchronized byte[] content(String target) {
        if (!usedTargets.contains(target)) {
            checkSize(target, size(List.copyOf(usedTargets)) + entry(target).size());
        }
        byte[] bytes = contents.computeIfAbsent(target, source::content);
        usedTargets.add(target);
        return bytes;
    }

    /** The input with all that has been used so far. */
    public synchronized ProgramInput pack() {
        return pack(new ProgramInput.Index(List.copyOf(usedPaths), List.copyOf(usedTargets)));
    }

    /** What the files of an earlier input hold now. Empty if one is gone, or if they have outgrown the limit. */
    public synchronized Optional<ProgramInput> repack(ProgramInput.Index earlier) {
        boolean readable =
                earlier.targets().stream().allMatch(target -> entry(target).exists());
        return readable && size(earlier.targets()) <= ProgramInput.MAX_BYTES
                ? Optional.of(pack(earlier))
                : Optional.empty();
    }

    /** Counts the files of an input that {@link #repack} gave as used. */
    public synchronized void adopt(ProgramInput.Index index) {
        usedPaths.addAll(index.paths());
        usedTargets.addAll(index.targets());
    }

    private ProgramInput pack(ProgramInput.Index index) {
        return new ProgramInput(
                arguments,
                standardInput,
                index.paths().stream()
                        .map(path -> new ProgramInput.Lookup(path, entry(path)))
                        .toList(),
                index.targets().stream()
                        .map(target ->
                                new ProgramInput.Content(target, contents.computeIfAbsent(target, source::content)))
                        .toList());
    }

    private Entry entry(String path) {
        return entries.computeIfAbsent(path, source::look);
    }

    private long size(List<String> targets) {
        return standardInput.length
                + targets.stream().mapToLong(target -> entry(target).size()).sum();
    }

    private static void checkSize(String last, long bytes) {
        if (bytes > ProgramInput.MAX_BYTES) {
            throw new ConvoyException(
                    last + " takes the program's input beyond the limit of " + (ProgramInput.MAX_BYTES >> 20) + " MiB");
        }
    }
}

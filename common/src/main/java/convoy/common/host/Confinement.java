package convoy.common.host;

import convoy.common.io.UserFiles;
import convoy.common.store.FileFaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** The part of the disk that a program may reach. Outside it, a path fails with EACCES whether or not it exists. */
public final class Confinement implements Originals {
    private static final int MAX_LINKS = 40;

    private final Path workingDirectory;
    private final List<Path> roots;

    /** Throws if one of the directories does not exist. */
    public Confinement(Path workingDirectory, List<Path> others) {
        roots = Stream.concat(Stream.of(workingDirectory), others.stream())
                .map(Confinement::real)
                .toList();
        this.workingDirectory = roots.get(0);
    }

    private static Path real(Path directory) {
        try {
            return directory.toRealPath();
        } catch (IOException e) {
            throw FileFaults.cannot("open the directory", directory, e);
        }
    }

    @Override
    public Entry look(String path) {
        try {
            return walk(path);
        } catch (IOException e) {
            return Entry.failing(CallFailed.errnoOf(e));
        } catch (InvalidPathException e) {
            return Entry.failing(Errno.EINVAL);
        }
    }

    @Override
    public byte[] content(String target) {
        return UserFiles.read(place(target));
    }

    /** Where a name of an {@link Entry} is on the disk. */
    Path place(String name) {
        return workingDirectory.resolve(name).normalize();
    }

    /** Follows links by hand, since the system cannot tell where one leads whose target is yet to be created. */
    private Entry walk(String path) throws IOException {
        if (path.isEmpty()) {
            throw new CallFailed(Errno.ENOENT);
        }
        Deque<String> rest = new ArrayDeque<>();
        Path at = enter(path, workingDirectory, rest);
        List<Path> lastLinks = new ArrayList<>();
        // The components of links go in front of those that the program wrote.
        int written = rest.size();
        for (int links = 0; !rest.isEmpty(); ) {
            // A path that wanders outside and comes back would tell which directories exist there.
            if (rest.size() == written && "..".equals(rest.peek()) && !isInside(at) && !isAbove(at)) {
                throw new CallFailed(Errno.EACCES);
            }
            written = Math.min(written, rest.size() - 1);
            if (!Files.isDirectory(at)) {
                throw failure(at, Files.exists(at) ? Errno.ENOTDIR : Errno.ENOENT);
            }
            Path next = at.resolve(rest.pop()).normalize();
            if (!Files.isSymbolicLink(next)) {
                at = next;
            } else if (++links > MAX_LINKS) {
                throw failure(next, Errno.ELOOP);
            } else {
                if (rest.isEmpty()) {
                    lastLinks.add(next);
                }
                at = enter(Files.readSymbolicLink(next).toString(), at, rest);
            }
        }
        Path named = lastLinks.isEmpty() ? at : lastLinks.get(0);
        if (!isInside(at) || !isInside(named)) {
            throw new CallFailed(Errno.EACCES);
        }
        return new Entry(nameOf(named), nameOf(at), sizeOf(at), null);
    }

    /** Puts a path's components in front of the rest, and returns the directory in which they start. */
    private static Path enter(String path, Path directory, Deque<String> rest) {
        // A final slash gives an empty component, which asks for a directory as "." does.
        String[] components = path.split("/", -1);
        for (int i = components.length - 1; i >= 0; i--) {
            rest.push(components[i]);
        }
        return path.startsWith("/") ? directory.resolve("/") : directory;
    }

    /** Devices and pipes are refused, since they could block, and would not repeat. */
    private static long sizeOf(Path file) throws IOException {
        if (!Files.exists(file)) {
            return Entry.ABSENT;
        }
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new CallFailed(Files.isDirectory(file) ? Errno.EISDIR : Errno.EACCES);
        }
        return Files.size(file);
    }

    private CallFailed failure(Path place, Errno errno) {
        return new CallFailed(isInside(place) ? errno : Errno.EACCES);
    }

    private boolean isInside(Path place) {
        return roots.stream().anyMatch(place::startsWith);
    }

    private boolean isAbove(Path place) {
        return roots.stream().anyMatch(root -> root.startsWith(place));
    }

    private String nameOf(Path place) {
        return workingDirectory.relativize(place).toString();
    }
}

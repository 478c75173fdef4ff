package convoy.common.host;

import java.io.IOException;

/** The files of one run. This class holds POSIX's rules, so that they are the same wherever the bytes are kept. */
public abstract sealed class ProgramFiles permits DiskFiles, PrivateFiles {
    final MemoryFile.Quota quota = new MemoryFile.Quota();

    abstract Entry look(String path);

    abstract OpenFile openTarget(Entry entry, OpenFlags flags) throws IOException;

    abstract void delete(Entry entry) throws IOException;

    abstract void move(Entry from, Entry to) throws IOException;

    final OpenFile open(String path, OpenFlags flags) throws IOException {
        Entry entry = flags.creates() ? valid(path) : existing(path);
        if (flags.exclusive() && entry.exists()) {
            throw new CallFailed(Errno.EEXIST);
        }
        return openTarget(entry, flags);
    }

    final long size(String path) throws CallFailed {
        return existing(path).size();
    }

    final void remove(String path) throws IOException {
        delete(existing(path));
    }

    final void rename(String from, String to) throws IOException {
        Entry source = existing(from);
        Entry destination = valid(to);
        if (!source.name().equals(destination.name())) {
            move(source, destination);
        }
    }

    private Entry valid(String path) throws CallFailed {
        Entry entry = look(path);
        if (entry.error() != null) {
            throw new CallFailed(entry.error());
        }
        return entry;
    }

    private Entry existing(String path) throws CallFailed {
        Entry entry = valid(path);
        if (!entry.exists()) {
            throw new CallFailed(Errno.ENOENT);
        }
        return entry;
    }
}

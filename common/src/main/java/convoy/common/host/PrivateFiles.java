package convoy.common.host;

import convoy.common.ContentKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One run's own copy of the files. What the program changes stays in memory. */
public final class PrivateFiles extends ProgramFiles {
    private final Originals originals;

    /** By name, the files that the program has touched. Null stands for one that it removed. */
    private final Map<String, @Nullable MemoryFile> touched = new HashMap<>();

    private final SortedSet<String> changed = new TreeSet<>();

    public PrivateFiles(Originals originals) {
        this.originals = originals;
    }

    /** A hash of the names and the final content of all that the program wrote, created or removed. */
    public ContentKey changes() {
        List<String> parts = new ArrayList<>();
        for (String name : changed) {
            MemoryFile file = touched.get(name);
            parts.add(name);
            parts.add(file == null ? "" : ContentKey.of(file.bytes()).hex());
        }
        return ContentKey.ofText(parts.toArray(String[]::new));
    }

    @Override
    Entry look(String path) {
        Entry entry = originals.look(path);
        // A link that was removed or replaced no longer leads to its target.
        String target = touched.containsKey(entry.name()) ? entry.name() : entry.target();
        if (entry.error() != null || !touched.containsKey(target)) {
            return entry;
        }
        MemoryFile file = touched.get(target);
        return new Entry(entry.name(), target, file == null ? Entry.ABSENT : file.size(), null);
    }

    @Override
    OpenFile openTarget(Entry entry, OpenFlags flags) {
        MemoryFile file = target(entry, entry.exists() && !flags.truncates());
        if (flags.truncates()) {
            file.truncate();
        }
        if (flags.writes() || !entry.exists()) {
            changed.add(entry.target());
        }
        return file.hold();
    }

    /** The old content of an output file is not asked for, so it neither travels nor counts in a cache key. */
    private MemoryFile target(Entry entry, boolean needsContent) {
        return touched.computeIfAbsent(
                entry.target(),
                name -> (needsContent ? new MemoryFile(quota, originals.content(name)) : new MemoryFile(quota)).hold());
    }

    @Override
    void delete(Entry entry) {
        replace(entry.name(), null);
    }

    @Override
    void move(Entry from, Entry to) {
        replace(to.name(), target(from, true).hold());
        replace(from.name(), null);
    }

    private void replace(String name, @Nullable MemoryFile file) {
        MemoryFile previous = touched.put(name, file);
        if (previous != null) {
            previous.close();
        }
        changed.add(name);
    }
}

package convoy.common.host;

import java.util.regex.Pattern;

/** A working directory that holds nothing, and is on no disk. */
final class EmptyDirectory implements Originals {
    private static final Pattern HERE = Pattern.compile("^(\\./++)*+");

    @Override
    public Entry look(String path) {
        String name = HERE.matcher(path).replaceFirst("");
        if (name.startsWith("/") || name.startsWith("../") || name.equals("..")) {
            return Entry.failing(Errno.EACCES);
        }
        if (path.isEmpty() || name.contains("/")) {
            return Entry.failing(Errno.ENOENT);
        }
        return name.isEmpty() || name.equals(".")
                ? Entry.failing(Errno.EISDIR)
                : new Entry(name, name, Entry.ABSENT, null);
    }

    @Override
    public byte[] content(String target) {
        throw new IllegalArgumentException("there is no file " + target);
    }
}

package convoy.common.host;

import org.jspecify.annotations.Nullable;

/**
 * What a path leads to. The names are relative to the working directory and hold no link, so a file has one name.
 *
 * @param name what the path's last component names, which may be a link
 * @param target where that link leads, or else the same
 * @param size the target's bytes, or {@link #ABSENT} if its directory lacks it
 * @param error why the path can name no file, in which case the rest means nothing
 */
public record Entry(
        String name, String target, long size, @Nullable Errno error) {
    static final long ABSENT = -1;

    static Entry failing(Errno error) {
        return new Entry("", "", ABSENT, error);
    }

    boolean exists() {
        return size != ABSENT;
    }
}

package convoy.hardware.image;

import java.util.Locale;

/** How instructions are compressed: not at all, by one dictionary, or by a dictionary for each move slot. */
public enum Compression {
    NONE,
    INSTRUCTION,
    MOVE_SLOT;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

package convoy.hardware.image;

import convoy.common.ConvoyException;
import java.util.BitSet;
import java.util.List;

/** The content of a memory: words of one width, each from its most significant bit on. */
public final class Image {
    /** As text, an image of this size takes a quarter of a gigabyte. */
    static final int MAX_BITS = 1 << 28;

    private final int width;
    private final int words;
    private final BitSet stream = new BitSet();

    Image(int width, long words) {
        if (words > MAX_BITS / Math.max(width, 1)) {
            throw new ConvoyException("the image is larger than the limit of " + (MAX_BITS >> 23) + " MiB");
        }
        this.width = width;
        this.words = (int) words;
    }

    /** Bit 0 of each word is its rightmost. */
    public static Image of(int width, List<BitSet> words) {
        Image image = new Image(width, words.size());
        for (int i = 0; i < words.size(); i++) {
            int last = (i + 1) * width - 1;
            words.get(i).stream().forEach(bit -> image.stream.set(last - bit));
        }
        return image;
    }

    public int width() {
        return width;
    }

    public int words() {
        return words;
    }

    /** Columns count from the left. */
    void put(int word, int column, int bits, long value) {
        for (int i = 0; i < bits; i++) {
            stream.set(word * width + column + i, (value >>> (bits - 1 - i) & 1) != 0);
        }
    }

    /** Up to 8 bits of a word from a column on, which may lie in the zeros to the word's left. */
    int get(int word, int column, int bits) {
        int value = 0;
        for (int i = column; i < column + bits; i++) {
            value = value << 1 | (i >= 0 && stream.get(word * width + i) ? 1 : 0);
        }
        return value;
    }

    /** A word in digits of 1 or 4 bits. Past the image's end it is zero. */
    String digits(int word, int digitBits) {
        StringBuilder text = new StringBuilder();
        for (int column = -Math.floorMod(-width, digitBits); column < width; column += digitBits) {
            text.append(Character.forDigit(get(word, column, digitBits), 16));
        }
        return text.toString();
    }
}

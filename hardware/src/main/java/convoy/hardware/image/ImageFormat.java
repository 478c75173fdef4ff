package convoy.hardware.image;

import convoy.hardware.netlist.Templates;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;

/** The file formats of images. */
public enum ImageFormat {
    ASCII,
    ARRAY,
    HEX,
    BINARY,
    BIN2N,
    COE,
    MIF,
    VHDL;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** What follows the program's name in the name of its instruction image. */
    public String instructionSuffix() {
        return this == VHDL ? "_imem_pkg.vhdl" : extension();
    }

    public String dataSuffix(String space) {
        return "_" + space + (this == VHDL ? "_pkg.vhdl" : extension());
    }

    private String extension() {
        return this == COE || this == MIF ? "." + this : ".img";
    }

    /** Only VHDL uses the name of the processor's {@code entity}. */
    public byte[] write(Image image, boolean instructions, String entity) {
        // Most formats have no way to say that a memory is empty.
        int words = Math.max(1, image.words());
        IntFunction<String> bits = word -> image.digits(word, 1);
        return switch (this) {
            case BINARY -> stream(image);
            case BIN2N -> powersOfTwo(image);
            case ASCII -> bytes(join(image.words(), bits, "\n") + (instructions ? "\n" : ""));
            case ARRAY -> bytes(array(image));
            case HEX -> bytes(join(words, word -> image.digits(word, 4), "\n") + "\n");
            case COE -> fill("image.coe", Map.of("words", join(words, bits, ",\n")));
            case MIF ->
                fill(
                        "image.mif",
                        Map.of(
                                "width", image.width(),
                                "depth", words,
                                "words", join(words, word -> word + "   :   " + bits.apply(word) + ";", "\n")));
            case VHDL ->
                fill(
                        instructions ? "imem_pkg.vhdl" : "dmem_pkg.vhdl",
                        Map.of("entity", entity, "width", image.width(), "words", array(image)));
        };
    }

    static byte[] fill(String template, Map<String, ?> model) {
        return bytes(Templates.fill("image/" + template, model));
    }

    private static String array(Image image) {
        return join(Math.max(1, image.words()), word -> '"' + image.digits(word, 1) + '"', ",\n");
    }

    private static String join(int words, IntFunction<String> line, String separator) {
        StringBuilder text = new StringBuilder();
        for (int word = 0; word < words; word++) {
            text.append(word == 0 ? "" : separator).append(line.apply(word));
        }
        return text.toString();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }

    private static byte[] stream(Image image) {
        byte[] bytes = new byte[(image.words() * image.width() + 7) / 8];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) image.get(0, 8 * i, 8);
        }
        return bytes;
    }

    private static byte[] powersOfTwo(Image image) {
        int used = (image.width() + 7) / 8;
        int size = used <= 1 ? used : Integer.highestOneBit(used - 1) * 2;
        byte[] bytes = new byte[image.words() * size];
        for (int word = 0; word < image.words(); word++) {
            for (int i = 0; i < used; i++) {
                bytes[word * size + i] = (byte) image.get(word, image.width() - 8 * (i + 1), 8);
            }
        }
        return bytes;
    }
}

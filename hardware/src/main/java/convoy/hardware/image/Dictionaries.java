package convoy.hardware.image;

import static java.util.Objects.requireNonNull;

import convoy.hardware.encoding.BinaryEncoding;
import convoy.hardware.encoding.Code;
import convoy.hardware.encoding.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compresses instructions by cutting them into pieces, and replacing pieces by their numbers in dictionaries. */
final class Dictionaries {
    /** Without a dictionary, a piece is copied. */
    private record Piece(Field bits, @Nullable Map<BitSet, Integer> dictionary) {
        BitSet of(BitSet word) {
            return word.get(bits.low(), bits.low() + bits.width());
        }

        int compressedWidth() {
            return dictionary == null ? bits.width() : Code.length(dictionary.size());
        }
    }

    private final List<Piece> pieces = new ArrayList<>();
    private final boolean whole;
    private int uncut;

    /** Entries are numbered as they first appear in {@code words}. */
    Dictionaries(Compression compression, BinaryEncoding encoding, List<BitSet> words) {
        whole = compression == Compression.INSTRUCTION;
        uncut = encoding.width();
        if (whole) {
            cut(uncut, true);
        } else {
            cutSlots(encoding.parts());
        }
        for (Piece piece : pieces) {
            Map<BitSet, Integer> dictionary = piece.dictionary;
            if (dictionary != null) {
                words.forEach(word -> dictionary.putIfAbsent(piece.of(word), dictionary.size()));
            }
        }
    }

    /** OpenASIP cuts from the left by the widths of the slots from the right, so a piece need not be a slot. */
    private void cutSlots(List<BinaryEncoding.Part> parts) {
        if (parts.stream().anyMatch(BinaryEncoding.TemplateTag.class::isInstance)) {
            cut(
                    parts.stream()
                            .filter(part -> part instanceof BinaryEncoding.TemplateTag
                                    || part instanceof BinaryEncoding.RegisterIndex)
                            .mapToInt(BinaryEncoding.Part::width)
                            .sum(),
                    false);
        }
        for (int i = parts.size() - 1; i >= 0; i--) {
            if (parts.get(i) instanceof BinaryEncoding.MoveSlot slot) {
                cut(slot.width(), true);
            }
        }
        cut(uncut, false);
    }

    private void cut(int width, boolean compressed) {
        uncut -= width;
        if (width > 0) {
            pieces.add(new Piece(new Field(uncut, width), compressed ? new LinkedHashMap<>() : null));
        }
    }

    int width() {
        return pieces.stream().mapToInt(Piece::compressedWidth).sum();
    }

    /** The bits of a compressed word that stand for a piece. */
    private Field place(int piece) {
        int width = pieces.get(piece).compressedWidth();
        int low = pieces.stream()
                .skip(piece + 1L)
                .mapToInt(Piece::compressedWidth)
                .sum();
        if (!whole) {
            return new Field(low, width);
        }
        // The word has room for the count of entries, and the index may be a bit shorter.
        int index = Math.max(
                1, Code.indexWidth(requireNonNull(pieces.get(piece).dictionary).size()));
        return new Field(width - index, index);
    }

    BitSet compress(BitSet word) {
        BitSet compressed = new BitSet();
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            Field place = place(i);
            if (piece.dictionary == null) {
                piece.of(word).stream().forEach(bit -> compressed.set(place.low() + bit));
            } else {
                place.write(compressed, requireNonNull(piece.dictionary.get(piece.of(word))));
            }
        }
        return compressed;
    }

    /** VHDL that takes the place of the decompressor in a processor from OpenASIP's generator. */
    byte[] decompressor(String entity) {
        StringBuilder tables = new StringBuilder();
        StringBuilder lookups = new StringBuilder();
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            String value = "fetchblock(" + range(place(i)) + ")";
            if (piece.dictionary != null) {
                Image entries = Image.of(piece.bits.width(), List.copyOf(piece.dictionary.keySet()));
                tables.append("  type table" + i + " is array (0 to " + ((1L << place(i).width()) - 1)
                        + ") of std_logic_vector(" + (entries.width() - 1) + " downto 0);\n");
                tables.append("  constant dictionary" + i + " : table" + i + " := (\n");
                for (int entry = 0; entry < entries.words(); entry++) {
                    tables.append("    " + entry + " => \"" + entries.digits(entry, 1) + "\",\n");
                }
                tables.append("    others => (others => '0'));\n");
                value = "dictionary" + i + "(to_integer(unsigned(" + value + ")))";
            }
            lookups.append("  instructionword(" + range(piece.bits) + ") <= " + value + ";\n");
        }
        return ImageFormat.fill(
                "idecompressor.vhdl",
                Map.of("entity", entity, "tables", tables.toString(), "lookups", lookups.toString()));
    }

    private static String range(Field field) {
        return field.high() + " downto " + field.low();
    }
}

package convoy.common.program.tpef;

import convoy.common.ConvoyException;
import convoy.common.codec.RecordCodec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/**
 * Bytes that TPEF has no section for. OpenASIP refuses sections that it does not know but ignores file symbols, so the
 * bytes are compressed and spelled out in the names of those.
 */
final class Attachment {
    /** Readers limit the length of a name. */
    private static final int PIECE = 4096;

    private static final int MAX_BYTES = RecordCodec.MAX_BYTES / 4;

    private Attachment() {}

    static List<String> pieces(byte[] content) {
        try (InputStream packed = new DeflaterInputStream(new ByteArrayInputStream(content))) {
            String text = Base64.getEncoder().encodeToString(packed.readAllBytes());
            return IntStream.iterate(0, from -> from < text.length(), from -> from + PIECE)
                    .mapToObj(from -> text.substring(from, Math.min(from + PIECE, text.length())))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Throws {@link ConvoyException} if the joined pieces are damaged. */
    static byte[] content(CharSequence pieces) {
        try (InputStream content = new InflaterInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(pieces.toString())))) {
            return content.readNBytes(MAX_BYTES);
        } catch (IOException | IllegalArgumentException e) {
            throw new ConvoyException("it cannot be unpacked", e);
        }
    }
}

package convoy.common;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;

/** A SHA-256 hash, in lower-case hex, that names a piece of content. */
public record ContentKey(String hex) {
    /** Enough to keep subjects apart in an index, and it leaves 192 bits to tell keys apart. */
    private static final int FAMILY_DIGITS = 16;

    /** Hashes the parts with their lengths, so that moving a boundary changes the key. */
    public static ContentKey of(byte[]... parts) {
        MessageDigest digest;
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every Java runtime has SHA-256", e);
        }
        for (byte[] part : parts) {
            digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(part.length).array());
            digest.update(part);
        }
        return new ContentKey(HexFormat.of().formatHex(digest.digest()));
    }

    public static ContentKey ofText(String... parts) {
        return of(Arrays.stream(parts)
                .map(part -> part.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new));
    }

    /** The key of something derived from a subject. It begins as the subject's key does, so an index can group such keys. */
    public static ContentKey derivedFrom(ContentKey subject, String... parts) {
        ContentKey rest = ofText(subject.hex, ofText(parts).hex);
        return new ContentKey(subject.family() + rest.hex.substring(FAMILY_DIGITS));
    }

    /** What this key has in common with all that are {@linkplain #derivedFrom derived from} it. */
    public String family() {
        return hex.substring(0, Math.min(FAMILY_DIGITS, hex.length()));
    }

    @Override
    public String toString() {
        return hex;
    }
}

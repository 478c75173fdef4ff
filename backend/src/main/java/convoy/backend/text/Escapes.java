package convoy.backend.text;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Percent-encodes names, so that any name is one word of MIR's text and one part of a path. */
public final class Escapes {
    private Escapes() {}

    /** Leaves ASCII letters and digits, {@code _} and {@code .} as they are. */
    public static String escape(String name) {
        return escape(name, "");
    }

    static String escape(String name, String alsoKept) {
        StringBuilder text = new StringBuilder();
        for (byte each : name.getBytes(StandardCharsets.UTF_8)) {
            if (each > 0 && (Character.isLetterOrDigit(each) || ("_." + alsoKept).indexOf(each) >= 0)) {
                text.append((char) each);
            } else {
                text.append('%').append(HexFormat.of().withUpperCase().toHexDigits(each));
            }
        }
        return text.toString();
    }

    static String unescape(String word) {
        return URLDecoder.decode(word, StandardCharsets.UTF_8);
    }
}

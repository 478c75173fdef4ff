package convoy.ops.compile;

import convoy.common.ConvoyException;
import convoy.common.io.UserFiles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A file that names symbols, separated by white space or commas. A {@code #} starts a comment. */
public final class SymbolList {
    private static final int MAX_SYMBOLS = 1_000_000;

    private SymbolList() {}

    public static List<String> read(Path file) {
        String text = new String(UserFiles.read(file), StandardCharsets.UTF_8);
        if (text.contains("\0") || text.contains("\uFFFD")) {
            throw new ConvoyException(file + ": not UTF-8 text; save it in that encoding");
        }
        List<String> names = Pattern.compile("[\\s\\h,\uFEFF]+")
                .splitAsStream(text.replaceAll("#.*", ""))
                .filter(name -> !name.isEmpty())
                .limit(MAX_SYMBOLS + 1L)
                .toList();
        if (names.size() > MAX_SYMBOLS) {
            throw new ConvoyException(file + ": more than " + MAX_SYMBOLS + " symbols");
        }
        return names;
    }
}

package convoy.explore.report;

import static java.util.Objects.requireNonNull;

import convoy.common.OwnFiles;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Puts a page's styles, scripts and data into one file. All pages share {@code base.css} and {@code dom.js}. */
public final class SinglePage {
    private static final String SHARED = "convoy/explore/report/";
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");

    private SinglePage() {}

    /** The directory of resources holds {@code page.html}, {@code page.css} and the scripts. */
    public static byte[] of(String directory, List<String> scripts, String json) {
        Map<String, String> parts = Map.of(
                "style",
                resource(SHARED + "base.css") + resource(directory + "page.css"),
                "script",
                resource(SHARED + "dom.js")
                        + scripts.stream()
                                .map(name -> resource(directory + name))
                                .collect(Collectors.joining("\n")),
                // In JSON this character occurs only in strings, and without it nothing can end the script element.
                "data",
                json.replace("<", "\\u003c"));
        return PLACEHOLDER
                .matcher(resource(directory + "page.html"))
                .replaceAll(found -> Matcher.quoteReplacement(requireNonNull(parts.get(found.group(1)))))
                .getBytes(StandardCharsets.UTF_8);
    }

    private static String resource(String name) {
        return new String(OwnFiles.read(name).orElseThrow(), StandardCharsets.UTF_8);
    }
}

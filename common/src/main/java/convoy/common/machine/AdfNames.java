package convoy.common.machine;

import convoy.common.io.XmlElement;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Checks the names that an ADF file declares and refers to. */
final class AdfNames {
    private static final Pattern NAME = Pattern.compile("[a-zA-Z_][0-9a-zA-Z_:]{0,254}");

    private AdfNames() {}

    static String valid(XmlElement name) {
        if (!NAME.matcher(name.text()).matches()) {
            throw name.error(name.quotedText() + " is not a valid name: use letters, digits, '_' and ':'");
        }
        return name.text();
    }

    /** The children with these tags, in the file's order, by names that must all differ. */
    static Map<String, XmlElement> index(XmlElement parent, String... tags) {
        Map<String, XmlElement> byName = new LinkedHashMap<>();
        List<String> wanted = Arrays.asList(tags);
        for (XmlElement child : parent.children()) {
            if (wanted.contains(child.tag())) {
                String name = valid(child.attribute("name"));
                XmlElement earlier = byName.putIfAbsent(name, child);
                if (earlier != null) {
                    throw child.error(child.tag() + " '" + name + "' is already declared on line " + earlier.line());
                }
            }
        }
        return byName;
    }

    static <T> T resolve(XmlElement reference, Map<String, T> declared, String kind) {
        T found = declared.get(reference.text());
        if (found == null) {
            throw reference.error("there is no " + kind + " " + reference.quotedText());
        }
        return found;
    }

    static String of(XmlElement component) {
        return valid(component.attribute("name"));
    }
}

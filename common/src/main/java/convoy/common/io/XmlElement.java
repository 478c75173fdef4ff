package convoy.common.io;

import convoy.common.ConvoyException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An element that remembers where it stood, so that every complaint about it has a place. */
public record XmlElement(
        String file, int line, String tag, Map<String, String> attributes, String text, List<XmlElement> children) {

    public ConvoyException error(String problem) {
        return new ConvoyException(file + ":" + line + ": " + problem);
    }

    public List<XmlElement> all(String childTag) {
        List<XmlElement> found = new ArrayList<>();
        for (XmlElement child : children) {
            if (child.tag.equals(childTag)) {
                found.add(child);
            }
        }
        return found;
    }

    public @Nullable XmlElement optional(String childTag) {
        List<XmlElement> found = all(childTag);
        if (found.size() > 1) {
            throw found.get(1).error(describe() + " has more than one <" + childTag + ">");
        }
        return found.isEmpty() ? null : found.get(0);
    }

    public XmlElement one(String childTag) {
        XmlElement child = optional(childTag);
        if (child == null) {
            throw error(describe() + " has no <" + childTag + ">");
        }
        return child;
    }

    public boolean has(String childTag) {
        return optional(childTag) != null;
    }

    /** Refuses other children, since a misspelt optional element would silently change the meaning. */
    public void allowOnly(String... childTags) {
        List<String> allowed = Arrays.asList(childTags);
        for (XmlElement child : children) {
            if (!allowed.contains(child.tag)) {
                throw child.error("<" + child.tag + "> does not belong in " + describe());
            }
        }
    }

    /** An attribute, as if it were a child element. */
    public XmlElement attribute(String name) {
        String value = attributes.get(name);
        if (value == null) {
            throw error(describe() + " has no attribute '" + name + "'");
        }
        return new XmlElement(file, line, name, Map.of(), value.strip(), List.of());
    }

    public long asLong(long minimum, long maximum) {
        try {
            long value = Long.parseLong(text);
            if (value >= minimum && value <= maximum) {
                return value;
            }
        } catch (NumberFormatException notANumber) {
            throw rangeError(minimum, maximum);
        }
        throw rangeError(minimum, maximum);
    }

    public int asInt(int minimum, int maximum) {
        return (int) asLong(minimum, maximum);
    }

    public boolean asBoolean() {
        return switch (text) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw error(tag + " must be true or false, not " + quotedText());
        };
    }

    /** The text in quotes, cut to a length that suits a message. */
    public String quotedText() {
        return "'" + (text.length() > 80 ? text.substring(0, 80) + "..." : text) + "'";
    }

    private ConvoyException rangeError(long minimum, long maximum) {
        return error(tag + " must be a whole number from " + minimum + " to " + maximum + ", not " + quotedText());
    }

    private String describe() {
        String name = attributes.get("name");
        return name == null ? "<" + tag + ">" : tag + " '" + name + "'";
    }
}

package convoy.common.io;

import convoy.common.ConvoyException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Parses XML into a tree. Document types are refused, so no entity can read a file or expand without bound. */
public final class XmlReader extends DefaultHandler {
    private static final int MAX_BYTES = 64 << 20;
    private static final int MAX_ELEMENTS = 2_000_000;
    private static final int MAX_DEPTH = 32;

    private record Open(int line, Map<String, String> attributes, StringBuilder text, List<XmlElement> children) {}

    private final String file;
    private final Deque<Open> open = new ArrayDeque<>();
    private final List<XmlElement> roots = new ArrayList<>();
    private @Nullable Locator locator;
    private int elements;

    private XmlReader(String file) {
        this.file = file;
    }

    public static XmlElement read(String file, byte[] xml, String rootTag) {
        if (xml.length > MAX_BYTES) {
            throw new ConvoyException(file + ": larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
        }
        XmlReader reader = new XmlReader(file);
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.newSAXParser().parse(new ByteArrayInputStream(xml), reader);
        } catch (SAXParseException e) {
            int line = Math.max(e.getLineNumber(), reader.line());
            throw new ConvoyException(file + ":" + line + ": malformed XML: " + e.getMessage(), e);
        } catch (SAXException e) {
            throw new ConvoyException(file + ":" + reader.line() + ": malformed XML: " + e.getMessage(), e);
        } catch (IOException e) {
            throw new ConvoyException(file + ":1: unsupported text encoding: " + e.getMessage(), e);
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
        XmlElement root = reader.roots.get(0);
        if (!root.tag().equals(rootTag)) {
            throw root.error("the root element is <" + root.tag() + ">, not <" + rootTag + ">");
        }
        return root;
    }

    private int line() {
        return locator == null ? 1 : Math.max(1, locator.getLineNumber());
    }

    @Override
    public void setDocumentLocator(Locator locator) {
        this.locator = locator;
    }

    @Override
    public void startElement(String uri, String localName, String tag, Attributes attributes) {
        if (open.size() == MAX_DEPTH || ++elements > MAX_ELEMENTS) {
            throw new ConvoyException(file + ":" + line() + ": more than " + MAX_ELEMENTS
                    + " elements, or nested deeper than " + MAX_DEPTH);
        }
        Map<String, String> values = attributes.getLength() == 0 ? Map.of() : new HashMap<>();
        for (int i = 0; i < attributes.getLength(); i++) {
            values.put(attributes.getQName(i), attributes.getValue(i));
        }
        open.push(new Open(line(), values, new StringBuilder(), new ArrayList<>()));
    }

    @Override
    public void characters(char[] characters, int start, int length) {
        open.element().text().append(characters, start, length);
    }

    @Override
    public void endElement(String uri, String localName, String tag) {
        Open done = open.pop();
        XmlElement element = new XmlElement(
                file,
                done.line(),
                tag,
                done.attributes(),
                done.text().toString().strip(),
                done.children());
        (open.isEmpty() ? roots : open.element().children()).add(element);
    }
}

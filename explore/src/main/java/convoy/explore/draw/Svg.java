package convoy.explore.draw;

import java.io.StringWriter;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** An SVG document being written. Attributes are given as names and values in turn. */
final class Svg {
    private final StringWriter text = new StringWriter();
    private final XMLStreamWriter xml;

    @FunctionalInterface
    private interface Writing {
        void run() throws XMLStreamException;
    }

    Svg() {
        try {
            xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }

    void open(String tag, Object... attributes) {
        write(() -> {
            xml.writeStartElement(tag);
            for (int i = 0; i < attributes.length; i += 2) {
                xml.writeAttribute(attributes[i].toString(), attributes[i + 1].toString());
            }
        });
    }

    void close() {
        write(xml::writeEndElement);
    }

    /** An element that holds only text. XML has no way to write a control character. */
    void element(String tag, String content, Object... attributes) {
        open(tag, attributes);
        write(() -> xml.writeCharacters(content.replaceAll("\\p{Cntrl}", "?")));
        close();
    }

    /** A shape, with the hint that a viewer shows when the pointer rests on it. */
    void shape(String tag, String hint, Object... attributes) {
        open(tag, attributes);
        element("title", hint);
        close();
    }

    String finish() {
        write(xml::writeEndDocument);
        write(xml::flush);
        return text + "\n";
    }

    private static void write(Writing writing) {
        try {
            writing.run();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }
}

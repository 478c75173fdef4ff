package convoy.hardware.encoding;

import convoy.common.machine.Bus;
import convoy.common.machine.Guard;
import convoy.hardware.encoding.BinaryEncoding.EndField;
import convoy.hardware.encoding.BinaryEncoding.Entry;
import convoy.hardware.encoding.BinaryEncoding.GuardField;
import convoy.hardware.encoding.BinaryEncoding.ImmediateSlot;
import convoy.hardware.encoding.BinaryEncoding.Kind;
import convoy.hardware.encoding.BinaryEncoding.MoveSlot;
import convoy.hardware.encoding.BinaryEncoding.Part;
import convoy.hardware.encoding.BinaryEncoding.PortCode;
import convoy.hardware.encoding.BinaryEncoding.PortKind;
import convoy.hardware.encoding.BinaryEncoding.PortTable;
import convoy.hardware.encoding.BinaryEncoding.RegisterIndex;
import convoy.hardware.encoding.BinaryEncoding.SlotPart;
import convoy.hardware.encoding.BinaryEncoding.TemplateTag;
import java.io.ByteArrayOutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

/** Writes a BEM file, with its elements in the order that OpenASIP's schema demands. */
public final class BemWriter {
    private final Document document;

    private BemWriter(Document document) {
        this.document = document;
    }

    public static byte[] write(BinaryEncoding encoding) {
        try {
            Document document = DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .newDocument();
            new BemWriter(document).root(encoding);
            Transformer printer = TransformerFactory.newDefaultInstance().newTransformer();
            printer.setOutputProperty(OutputKeys.INDENT, "yes");
            printer.setOutputProperty("{http://xml.apache.org/xslt}indent-amount", "2");
            ByteArrayOutputStream xml = new ByteArrayOutputStream();
            printer.transform(new DOMSource(document), new StreamResult(xml));
            return xml.toByteArray();
        } catch (ParserConfigurationException | TransformerException e) {
            throw new IllegalStateException(e);
        }
    }

    private void root(BinaryEncoding encoding) {
        Element root = document.createElement("adf-encoding");
        document.appendChild(root);
        root.setAttribute("version", BemReader.VERSION.toString());
        root.setAttribute("required-version", BemReader.VERSION.toString());
        encoding.tables().forEach(table -> table(root, table));
        List<Part> parts = encoding.parts();
        each(parts, TemplateTag.class, (tag, position) -> {
            Element element = field(add(root, "long-immediate-tag"), position, "extra-bits", tag.extraBits());
            new TreeMap<>(tag.codes()).forEach((name, code) -> text(add(element, "map", "name", name), code));
        });
        each(parts, RegisterIndex.class, (index, position) -> {
            Element element = field(add(root, "immediate-register-field"), position, "width", index.width());
            new TreeMap<>(index.units())
                    .forEach((template, unit) ->
                            text(add(add(element, "instruction-template", "name", template), "reg-index-of"), unit));
        });
        each(
                parts,
                MoveSlot.class,
                (slot, position) ->
                        slot(field(add(root, "slot", "name", slot.bus()), position, "extra-bits", 0), slot.parts()));
        each(
                parts,
                ImmediateSlot.class,
                (slot, position) ->
                        field(add(root, "immediate-slot", "name", slot.name()), position, "width", slot.width()));
    }

    /** Visits the fields of one type with their positions, which count from the right. */
    private static <T> void each(List<?> fields, Class<T> type, ObjIntConsumer<T> visit) {
        for (int position = 0; position < fields.size(); position++) {
            Object field = fields.get(fields.size() - 1 - position);
            if (type.isInstance(field)) {
                visit.accept(type.cast(field), position);
            }
        }
    }

    private void table(Element root, PortTable table) {
        Element element = add(root, "map-ports", "name", table.name());
        text(add(element, "extra-bits"), table.extraBits());
        for (PortCode port : table.codes().stream()
                .sorted(Comparator.comparing(PortCode::kind))
                .toList()) {
            Element line = add(element, port.kind().prefix + "-port-code", port.kind().prefix, port.unit());
            if (port.kind() != PortKind.FUNCTION_UNIT) {
                line.setAttribute("index-width", String.valueOf(port.indexWidth()));
            } else {
                line.setAttribute("name", port.port());
                if (port.operation() != null) {
                    line.setAttribute("operation", port.operation());
                }
            }
            text(add(line, "encoding"), port.code().value());
            text(add(line, "extra-bits"), port.code().leadingZeros());
        }
    }

    private void slot(Element slot, List<SlotPart> parts) {
        each(
                parts,
                GuardField.class,
                (guard, position) ->
                        guards(field(add(slot, "guard"), position, "extra-bits", guard.extraBits()), guard));
        for (String tag : List.of("source", "destination")) {
            each(parts, EndField.class, (end, position) -> {
                if (end.isSource() == tag.equals("source")) {
                    entries(field(add(slot, tag), position, "extra-bits", end.extraBits()), end);
                }
            });
        }
    }

    private void guards(Element element, GuardField field) {
        field.codes().forEach((condition, code) -> {
            if (condition.guard() instanceof Guard.OfRegister guard) {
                text(
                        add(
                                element,
                                "reg-guard-code",
                                "rf",
                                guard.file(),
                                "index",
                                guard.index(),
                                "inv",
                                guard.inverted()),
                        code);
            }
        });
        field.codes().forEach((condition, code) -> {
            if (condition.guard() instanceof Guard.OfPort guard) {
                text(
                        add(
                                element,
                                "port-guard-code",
                                "fu",
                                guard.unit(),
                                "port",
                                guard.port(),
                                "inv",
                                guard.inverted()),
                        code);
            }
        });
        for (Bus.Condition constant : List.of(Bus.Condition.ALWAYS, Bus.Condition.NEVER)) {
            Long code = field.codes().get(constant);
            if (code != null) {
                text(add(element, "always-" + constant.possible() + "-guard-code"), code);
            }
        }
    }

    private void entries(Element element, EndField end) {
        text(add(element, "id-pos"), end.codeOnLeft() ? "left" : "right");
        for (Entry entry :
                end.entries().stream().sorted(Comparator.comparing(Entry::kind)).toList()) {
            Element line = add(element, entry.kind().tag);
            if (entry.kind() == Kind.IMMEDIATE) {
                line.setAttribute("width", String.valueOf(entry.immediateWidth()));
            } else if (entry.kind() != Kind.NOP) {
                line.setAttribute("name", entry.name());
            }
            Element map = add(line, "map", "extra-bits", entry.code().leadingZeros());
            text(map, entry.code().value());
            if (entry.table() != null) {
                map.setAttribute("codes", entry.table().name());
            }
        }
    }

    private Element field(Element element, int position, String sizeTag, int size) {
        text(add(element, "pos"), position);
        text(add(element, sizeTag), size);
        return element;
    }

    private Element add(Element parent, String tag, Object... namesAndValues) {
        Element child = document.createElement(tag);
        for (int i = 0; i < namesAndValues.length; i += 2) {
            child.setAttribute(namesAndValues[i].toString(), namesAndValues[i + 1].toString());
        }
        parent.appendChild(child);
        return child;
    }

    private static void text(Element element, Object content) {
        element.setTextContent(content.toString());
    }
}

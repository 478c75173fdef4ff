package convoy.explore.draw;

import convoy.common.machine.Bus;
import convoy.common.machine.Machine;
import convoy.common.machine.Socket;
import convoy.common.sim.Profile;
import convoy.explore.machine.Connection;
import convoy.explore.measure.Activity;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A machine as designers draw it: the units in a row, the buses below them, and a line down from each socket with a dot
 * on each bus that it joins. All text is monospaced, so that its width is known without the font.
 */
public final class Drawing {
    private static final int MARGIN = 16;
    private static final int LINE = 14;
    private static final int PADDING = 6;
    private static final int GAP = 10;
    private static final int PIN_PITCH = 18;
    private static final int BUS_PITCH = 20;
    private static final int SWATCH = 22;

    /** The widths of a character of 10 and of 12 pixels, a little generous. */
    private static final double SMALL = 6.1;

    private static final double LARGE = 7.4;

    /** A unit is made wide enough to list its operations in about so many lines. */
    private static final int LINES_WANTED = 5;

    private static final String INK = "#1f2933";
    private static final String FAINT = "#a3acb7";

    /** From little use to much. Dark text can be read on each. */
    private static final List<String> HEAT = List.of("#fff1b8", "#fed976", "#feb24c", "#fd8d3c", "#f4623a");

    private final Machine machine;
    private final @Nullable Activity activity;
    private final List<Box> boxes;
    private final List<String> buses;
    private final Svg svg = new Svg();
    private final int left;
    private final int right;
    private final int boxTop = MARGIN + 2 * LINE;
    private final int boxBottom;
    private final int firstBus;

    private Drawing(Machine machine, @Nullable Activity activity) {
        this.machine = machine;
        this.activity = activity;
        boxes = Box.allOf(machine, activity);
        buses = machine.buses().stream().map(Bus::name).toList();
        left = MARGIN + width(longest(buses.stream()), LARGE) + GAP;
        right = left + boxes.stream().mapToInt(box -> width(box) + GAP).sum();
        int lines = boxes.stream().mapToInt(box -> lines(box).size()).max().orElse(0);
        boxBottom = boxTop + 2 * PADDING + LINE * (lines + (activity == null ? 1 : 2));
        int portNames = longest(boxes.stream()
                .flatMap(box -> box.pins().stream())
                .map(pin -> pin.port().name()));
        firstBus = boxBottom + LINE + width(portNames, SMALL) + BUS_PITCH;
    }

    /** With an activity, each part is shaded by the share of the cycles in which it is used. */
    public static String of(String title, Machine machine, @Nullable Activity activity) {
        return new Drawing(machine, activity).draw(title);
    }

    private String draw(String title) {
        String key = "\u25b2 input  \u25bc output  \u25b3 trigger  op:N latency";
        int busEnd = right + width(longest(machine.buses().stream().map(this::remark)), SMALL);
        int legendEnd = MARGIN + width(activity == null ? key.length() : 84, SMALL);
        int width = Math.max(Math.max(busEnd, legendEnd) + PADDING, MARGIN + width(title.length(), LARGE)) + MARGIN;
        int legend = busY(buses.size()) + LINE;
        int height = legend + (activity == null ? 0 : BUS_PITCH) + MARGIN;
        svg.open(
                "svg",
                "xmlns",
                "http://www.w3.org/2000/svg",
                "width",
                width,
                "height",
                height,
                "viewBox",
                "0 0 " + width + " " + height,
                "font-family",
                "'DejaVu Sans Mono', Menlo, Consolas, monospace",
                "font-size",
                10,
                "fill",
                INK);
        svg.element("title", title);
        svg.element("rect", "", "width", width, "height", height, "fill", "white");
        heading(title, MARGIN, MARGIN + LINE);
        machine.buses().forEach(this::bus);
        int x = left;
        for (Box box : boxes) {
            box(box, x);
            x += width(box) + GAP;
        }
        svg.element("text", key, "x", MARGIN, "y", legend, "xml:space", "preserve");
        if (activity != null) {
            scale(legend + BUS_PITCH);
        }
        return svg.finish();
    }

    private void heading(String text, int x, int y) {
        svg.element("text", text, "x", x, "y", y, "font-size", 12, "font-weight", "bold");
    }

    private void bus(Bus bus) {
        int y = busY(buses.indexOf(bus.name()));
        double use = use(of -> of.ofBus(bus.name()));
        svg.shape(
                "rect",
                hint(
                        "bus " + bus.name() + ", " + bus.width() + " bits, guards: "
                                + bus.guards().size(),
                        use),
                "x",
                left - PADDING,
                "y",
                y - 3,
                "width",
                right - left + PADDING,
                "height",
                6,
                "fill",
                fill(use, "#cbd2d9"),
                "stroke",
                FAINT,
                "stroke-width",
                0.5);
        svg.element("text", bus.name(), "x", left - GAP, "y", y + 4, "font-size", 12, "text-anchor", "end");
        svg.element("text", remark(bus), "x", right + PADDING, "y", y + 3);
    }

    private String remark(Bus bus) {
        List<String> remarks = new ArrayList<>();
        if (activity != null) {
            remarks.add(percent(activity.ofBus(bus.name())));
        }
        if (bus.immediateWidth() > 0) {
            remarks.add("imm " + bus.immediateWidth());
        }
        return String.join(", ", remarks);
    }

    private void box(Box box, int x) {
        int width = width(box);
        svg.shape(
                "rect",
                hint(box.name(), box.use()),
                "x",
                x,
                "y",
                boxTop,
                "width",
                width,
                "height",
                boxBottom - boxTop,
                "rx",
                box.holdsRegisters() ? 0 : 7,
                "fill",
                fill(box.use(), box.holdsRegisters() ? "#e3f1e0" : "#e1ecf8"),
                "stroke",
                INK);
        int y = boxTop + PADDING + LINE - 3;
        heading(box.name(), x + PADDING, y);
        if (activity != null) {
            y += LINE;
            heading(percent(box.use()), x + PADDING, y);
        }
        for (List<Box.Word> line : lines(box)) {
            y += LINE;
            svg.open("text", "x", x + PADDING, "y", y);
            line.forEach(word -> svg.element("tspan", word.text() + " ", "opacity", word.unused() ? 0.4 : 1));
            svg.close();
        }
        int pinX = x + (width - PIN_PITCH * (box.pins().size() - 1)) / 2;
        for (Box.Pin pin : box.pins()) {
            pin(box, pin, pinX);
            pinX += PIN_PITCH;
        }
    }

    private void pin(Box box, Box.Pin pin, int x) {
        Socket socket = pin.socket();
        double use = use(of -> of.ofSocket(socket.name()));
        String hint = hint(
                "socket " + socket.name() + " of " + box.name() + "."
                        + pin.port().name(),
                use);
        int end = socket.buses().stream()
                .mapToInt(bus -> busY(buses.indexOf(bus)))
                .reduce(boxBottom + LINE, Math::max);
        svg.shape("path", hint, "d", "M" + x + " " + boxBottom + "V" + end, "stroke", outline(use));
        boolean input = socket.direction() == Socket.Direction.INPUT;
        String arrow = "M" + x + " " + (input ? boxBottom + 1 + "l5 9h-10z" : boxBottom + 10 + "l5 -9h-10z");
        svg.shape("path", hint, "d", arrow, "fill", input && pin.port().triggers() ? "white" : INK, "stroke", INK);
        svg.element(
                "text",
                pin.port().name(),
                "transform",
                "translate(" + (x + 4) + " " + (boxBottom + LINE) + ") rotate(90)");
        for (String bus : socket.buses()) {
            double moves = use(of -> of.ofConnection(new Connection(socket.name(), bus)));
            svg.shape(
                    "circle",
                    hint(Profile.connectionName(socket.name(), bus, input), moves),
                    "cx",
                    x,
                    "cy",
                    busY(buses.indexOf(bus)),
                    "r",
                    activity == null || moves == 0 ? 3.5 : 5,
                    "fill",
                    fill(moves, INK),
                    "stroke",
                    outline(moves));
        }
    }

    private void scale(int y) {
        String label = "share of cycles in use:";
        svg.element("text", label, "x", MARGIN, "y", y);
        int x = MARGIN + width(label.length() + 1, SMALL);
        for (int step = 0; step <= HEAT.size(); step++) {
            String text = step == 0 ? "none" : "\u2264" + 100 * step / HEAT.size() + "%";
            svg.element(
                    "rect",
                    "",
                    "x",
                    x,
                    "y",
                    y - 9,
                    "width",
                    SWATCH,
                    "height",
                    11,
                    "fill",
                    step == 0 ? "white" : HEAT.get(step - 1),
                    "stroke",
                    FAINT);
            svg.element("text", text, "x", x + SWATCH + 3, "y", y);
            x += SWATCH + width(text.length() + 2, SMALL);
        }
    }

    private double use(ToDoubleFunction<Activity> part) {
        return activity == null ? 0 : part.applyAsDouble(activity);
    }

    private String fill(double use, String unshaded) {
        if (activity == null) {
            return unshaded;
        }
        return use <= 0 ? "white" : HEAT.get((int) Math.ceil(Math.min(1, use) * HEAT.size()) - 1);
    }

    private String outline(double use) {
        return activity != null && use == 0 ? FAINT : INK;
    }

    private String hint(String part, double use) {
        return activity == null ? part : part + ": " + percent(use);
    }

    /** What is seldom used must not pass for unused. */
    private static String percent(double share) {
        return share > 0 && share < 0.005 ? "<1%" : Math.round(100 * share) + "%";
    }

    private int busY(int index) {
        return firstBus + index * BUS_PITCH;
    }

    private static List<List<Box.Word>> lines(Box box) {
        return box.lines((int) ((width(box) - 2 * PADDING) / SMALL));
    }

    private static int width(Box box) {
        int all =
                box.words().stream().mapToInt(word -> word.text().length() + 1).sum();
        int words = width(Math.max(longest(box.words().stream().map(Box.Word::text)), all / LINES_WANTED), SMALL);
        int name = width(Math.max(box.name().length(), "100%".length()), LARGE);
        return Math.max(PIN_PITCH * box.pins().size(), Math.max(words, name)) + 2 * PADDING;
    }

    private static int width(int characters, double each) {
        return (int) Math.ceil(characters * each);
    }

    private static int longest(Stream<String> texts) {
        return texts.mapToInt(String::length).max().orElse(0);
    }
}

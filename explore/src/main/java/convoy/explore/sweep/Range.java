package convoy.explore.sweep;

import convoy.common.ConvoyException;
import convoy.common.machine.Bus;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Buses;
import convoy.explore.machine.Components;
import convoy.explore.machine.Guards;
import convoy.explore.machine.Immediates;
import convoy.explore.machine.Latencies;
import convoy.explore.machine.Operations;
import convoy.explore.machine.RegisterFiles;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One {@code --vary}: a property of a machine, and the values to give it.
 *
 * @param target the unit, operation, register file or bus; empty where the property needs none
 */
public record Range(Property property, String target, List<Integer> values) {
    /** In the order in which they are applied, so that a copy inherits the other changes. */
    public enum Property {
        OPERATION("operation", 0, 64),
        LATENCY("latency", 1, Latencies.MAX),
        REGISTERS("registers", 1, RegisterFiles.MAX_SIZE),
        READ_PORTS("read-ports", 1, 64),
        WRITE_PORTS("write-ports", 1, 64),
        GUARDS("guards", 0, 64),
        IMMEDIATE_BITS("immediate-bits", 0, 64),
        COPIES("copies", 0, 64),
        BUSES("buses", 1, 64),
        LONG_IMMEDIATES("long-immediates", 0, 64);

        private final String word;
        private final int least;
        private final int most;

        Property(String word, int least, int most) {
            this.word = word;
            this.least = least;
            this.most = most;
        }

        /** The property of a range's name, such as {@code copies.alu}. */
        static Optional<Property> of(String name) {
            return Arrays.stream(values())
                    .filter(each -> each.word.equals(name.split("\\.", 2)[0]))
                    .findFirst();
        }

        int most() {
            return most;
        }
    }

    private static final Pattern WHOLE = Pattern.compile("([a-z-]+)(?:\\.([^=]+))?=(.+)");
    private static final Pattern VALUES = Pattern.compile("(\\d{1,9})(?:\\.\\.(\\d{1,9})(?::([1-9]\\d{0,8}))?)?");

    /** Reads {@code PROPERTY[.TARGET]=VALUES}. Throws {@link IllegalArgumentException} with the mistake. */
    public static Range parse(String text) {
        Matcher whole = WHOLE.matcher(text);
        if (!whole.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not of the form buses=2..6 or latency.mul=1,2,4");
        }
        Property property = Property.of(whole.group(1))
                .orElseThrow(
                        () -> new IllegalArgumentException("'" + whole.group(1) + "' cannot be varied; choose from "
                                + Arrays.stream(Property.values())
                                        .map(each -> each.word)
                                        .collect(Collectors.joining(", "))));
        String target = Objects.requireNonNullElse(whole.group(2), "");
        if (target.isEmpty() && (property == Property.LATENCY || property == Property.COPIES)) {
            throw new IllegalArgumentException("name a unit, as in " + property.word + ".mul=" + whole.group(3));
        }
        if (target.isEmpty() && property == Property.OPERATION) {
            throw new IllegalArgumentException("name an operation, as in operation.rotl=" + whole.group(3));
        }
        if (!target.isEmpty()
                && Set.of(Property.BUSES, Property.GUARDS, Property.LONG_IMMEDIATES)
                        .contains(property)) {
            throw new IllegalArgumentException(
                    property.word + " takes no name; write " + property.word + "=" + whole.group(3));
        }
        Set<Integer> values = new LinkedHashSet<>();
        for (String part : whole.group(3).split(",", -1)) {
            addValues(part.strip(), property, values);
        }
        return new Range(
                property,
                property == Property.OPERATION ? target.toLowerCase(Locale.ROOT) : target,
                List.copyOf(values));
    }

    private static void addValues(String text, Property property, Set<Integer> values) {
        Matcher parts = VALUES.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a number or a range such as 2..6 or 8..32:8");
        }
        int first = Integer.parseInt(parts.group(1));
        int last = parts.group(2) == null ? first : Integer.parseInt(parts.group(2));
        int step = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
        if (first > last) {
            throw new IllegalArgumentException("the range " + text + " is empty");
        }
        if (first < property.least || last > property.most) {
            throw new IllegalArgumentException(
                    property.word + " must be from " + property.least + " to " + property.most + ", not " + text);
        }
        for (int value = first; value <= last; value += step) {
            values.add(value);
        }
    }

    /** As the user wrote it, without the values. */
    public String name() {
        return target.isEmpty() ? property.word : property.word + "." + target;
    }

    /** Throws unless the machine has what is to be varied. */
    public void check(Machine machine, OperationSet known) {
        Stream<String> units = machine.functionUnits().stream().map(FunctionUnit::name);
        Stream<String> files = machine.registerFiles().stream().map(RegisterFile::name);
        Stream<String> operations = machine.functionUnits().stream()
                .flatMap(unit -> unit.operations().stream())
                .filter(operation -> !operation.writes().isEmpty())
                .map(UnitOperation::name);
        List<String> names = (switch (property) {
                    case OPERATION ->
                        Stream.of(
                                Operations.unitsWith(machine, target).isEmpty()
                                        ? Operations.definition(known, target).name()
                                        : target);
                    case LATENCY -> Stream.concat(units, operations);
                    case COPIES -> Stream.concat(units, files);
                    case REGISTERS, READ_PORTS, WRITE_PORTS -> files;
                    case BUSES, GUARDS, IMMEDIATE_BITS, LONG_IMMEDIATES ->
                        machine.buses().stream().map(Bus::name);
                })
                .distinct()
                .toList();
        if (names.isEmpty()) {
            throw new ConvoyException("the machine has none");
        }
        if (!target.isEmpty() && !names.contains(target)) {
            throw new ConvoyException("the name must be one of " + String.join(", ", names));
        }
    }

    /** A variation that lacks the target, because another range took it away, stays as it is. */
    public Machine apply(Machine machine, OperationSet known, int value) {
        Predicate<RegisterFile> files = file -> target.isEmpty()
                ? file.width() >= machine.wordBits()
                : file.name().equals(target);
        boolean isUnit =
                machine.functionUnits().stream().anyMatch(unit -> unit.name().equals(target));
        return switch (property) {
            case OPERATION -> Operations.setCount(machine, known, target, value);
            case LATENCY ->
                Latencies.set(
                        machine, (unit, operation) -> target.equals(isUnit ? unit.name() : operation.name()), value);
            case REGISTERS -> RegisterFiles.setSize(machine, files, value);
            case READ_PORTS -> RegisterFiles.setPorts(machine, files, Socket.Direction.OUTPUT, value);
            case WRITE_PORTS -> RegisterFiles.setPorts(machine, files, Socket.Direction.INPUT, value);
            case GUARDS -> Guards.setRegisters(machine, value);
            case IMMEDIATE_BITS ->
                Immediates.setShort(
                        machine, bus -> target.isEmpty() || bus.name().equals(target), value);
            case COPIES -> Components.setCopies(machine, target, value);
            case BUSES -> Buses.setCount(machine, value);
            case LONG_IMMEDIATES -> Immediates.setLong(machine, value);
        };
    }
}

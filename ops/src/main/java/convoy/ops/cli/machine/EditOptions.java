package convoy.ops.cli.machine;

import convoy.backend.MachineCheck;
import convoy.common.ConvoyException;
import convoy.common.job.MachineFiles;
import convoy.common.machine.AdfReader;
import convoy.common.machine.AdfWriter;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Buses;
import convoy.explore.machine.Connection;
import convoy.explore.machine.Connections;
import convoy.explore.machine.Operations;
import convoy.explore.machine.RegisterFiles;
import convoy.explore.machine.Units;
import convoy.explore.sweep.Range;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.compile.MachineOutput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** What {@code machine new} and {@code machine edit} both take: the edits, and where the result goes. */
final class EditOptions extends CommandPart {
    private static final String NAME = "([^=.,:\\s]+)";
    private static final String NUMBER = "(\\d{1,9})";
    private static final Pattern OPERATION = Pattern.compile("(?:" + NAME + "\\.)?" + NAME + "(?::" + NUMBER + ")?");
    private static final Pattern ASSIGNMENT = Pattern.compile("([^=]+)=(.+)");
    private static final Pattern SIZE = Pattern.compile(NUMBER + "(?:x" + NUMBER + ")?");

    @Option(names = "-o", required = true, paramLabel = "OUT.adf", description = "Where to write the machine.")
    private Path output = Path.of("");

    // Picocli needs a field for each option. Their order across options is only in the parse result.
    @Option(
            names = "--add-operation",
            paramLabel = "[UNIT.]OP[:LATENCY]",
            description =
                    "Add operations, separated by commas. Without a unit, each goes to a unit of its kind or to a new one.")
    List<String> addedOperations = new ArrayList<>();

    @Option(
            names = "--remove-operation",
            paramLabel = "[UNIT.]OP",
            description = "Remove operations from one unit, or from all.")
    List<String> removedOperations = new ArrayList<>();

    @Option(names = "--add-unit", paramLabel = "NAME=OP[:LATENCY],...", description = "Add a function unit.")
    List<String> addedUnits = new ArrayList<>();

    @Option(names = "--remove-unit", paramLabel = "NAME", description = "Remove a function unit or an immediate unit.")
    List<String> removedUnits = new ArrayList<>();

    @Option(
            names = "--add-bus",
            paramLabel = "NAME[=BUS]",
            description = "Add a bus that reaches every socket, or a copy of BUS.")
    List<String> addedBuses = new ArrayList<>();

    @Option(
            names = "--remove-bus",
            paramLabel = "NAME",
            description = "Remove a bus. The most similar one takes over its moves.")
    List<String> removedBuses = new ArrayList<>();

    @Option(
            names = "--add-register-file",
            paramLabel = "NAME=SIZE[xBITS]",
            description = "Add a register file with a read port and a write port. Registers of 1 bit become guards.")
    List<String> addedFiles = new ArrayList<>();

    @Option(names = "--remove-register-file", paramLabel = "NAME", description = "Remove a register file.")
    List<String> removedFiles = new ArrayList<>();

    @Option(names = "--connect", paramLabel = "UNIT.PORT=BUS,...", description = "Join a port, or a socket, to buses.")
    List<String> connected = new ArrayList<>();

    @Option(
            names = "--disconnect",
            paramLabel = "UNIT.PORT=BUS,...",
            description = "Part a port, or a socket, from buses.")
    List<String> disconnected = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "WHAT=N",
            description =
                    "Set what 'sweep --vary' can vary, such as buses=4, registers=32, read-ports.rf=3, copies.alu=2 or latency.mul=3.")
    List<String> settings = new ArrayList<>();

    Path output() {
        return output;
    }

    boolean any() {
        return !given().isEmpty();
    }

    /** The edits are the only options that can be repeated. */
    private List<OptionSpec> given() {
        return commandLine().getParseResult().matchedOptions().stream()
                .filter(OptionSpec::isMultiValue)
                .toList();
    }

    /** Makes the edits in the order in which they were given. */
    Machine apply(Machine start, OperationSet known) {
        Map<OptionSpec, Iterator<String>> values = new HashMap<>();
        Machine machine = start;
        for (OptionSpec option : given()) {
            String value = values.computeIfAbsent(
                            option, unused -> option.originalStringValues().iterator())
                    .next();
            String place = option.longestName() + " " + value + ": ";
            try {
                machine = edit(machine, known, option.longestName(), value);
            } catch (IllegalArgumentException mistake) {
                throw new ParameterException(
                        commandLine(),
                        place + Objects.requireNonNullElse(mistake.getMessage(), "write " + option.paramLabel()),
                        mistake);
            } catch (ConvoyException refusal) {
                throw new ConvoyException(place + refusal.getMessage(), refusal);
            }
        }
        return machine;
    }

    /** Writes the machine if it passes the machine check as it reads from its file. */
    void write(Machine machine, OperationSet known) {
        byte[] adf = AdfWriter.write(machine);
        List<String> problems = MachineCheck.problems(AdfReader.read("the edited machine", adf), known);
        if (!problems.isEmpty()) {
            throw new ConvoyException(output + " is not written, because C could not be compiled for it:\n  "
                    + String.join("\n  ", problems));
        }
        MachineOutput.write(output, new MachineFiles(output.toString(), adf, known));
    }

    private static Machine edit(Machine machine, OperationSet known, String option, String value) {
        return switch (option) {
            case "--add-operation" -> forEach(value, machine, (edited, item) -> addOperation(edited, known, item));
            case "--remove-operation" -> forEach(value, machine, EditOptions::removeOperation);
            case "--add-unit" -> addUnit(machine, known, match(ASSIGNMENT, value));
            case "--remove-unit" -> forEach(value, machine, Units::remove);
            case "--add-bus" -> forEach(value, machine, EditOptions::addBus);
            case "--remove-bus" -> forEach(value, machine, Buses::remove);
            case "--add-register-file" -> forEach(value, machine, EditOptions::addFile);
            case "--remove-register-file" -> forEach(value, machine, RegisterFiles::remove);
            case "--connect" -> Connections.add(machine, connections(machine, value));
            case "--disconnect" -> disconnect(machine, connections(machine, value));
            case "--set" -> set(machine, known, Range.parse(value));
            default -> throw new AssertionError(option);
        };
    }

    private static Machine forEach(String list, Machine start, BiFunction<Machine, String, Machine> edit) {
        Machine machine = start;
        for (String item : items(list)) {
            machine = edit.apply(machine, item);
        }
        return machine;
    }

    private static List<String> items(String list) {
        return Stream.of(list.split(",", -1)).map(String::strip).toList();
    }

    /** An exception without a message stands for the option's own syntax. */
    private static Matcher match(Pattern syntax, String text) {
        Matcher parts = syntax.matcher(text);
        require(parts.matches());
        return parts;
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new IllegalArgumentException();
        }
    }

    private static Operations.Wanted wanted(Matcher operation) {
        return new Operations.Wanted(
                operation.group(2), operation.group(3) == null ? null : Integer.valueOf(operation.group(3)));
    }

    private static Machine addOperation(Machine machine, OperationSet known, String text) {
        Matcher operation = match(OPERATION, text);
        return operation.group(1) == null
                ? Operations.add(machine, known, wanted(operation))
                : Operations.addTo(machine, known, operation.group(1), wanted(operation));
    }

    private static Machine removeOperation(Machine machine, String text) {
        Matcher operation = match(OPERATION, text);
        require(operation.group(3) == null);
        return operation.group(1) == null
                ? Operations.remove(machine, operation.group(2))
                : Operations.removeFrom(machine, operation.group(1), operation.group(2));
    }

    private static Machine addUnit(Machine machine, OperationSet known, Matcher unit) {
        List<Matcher> operations = items(unit.group(2)).stream()
                .map(item -> match(OPERATION, item))
                .toList();
        require(operations.stream().allMatch(operation -> operation.group(1) == null));
        return Units.add(
                machine,
                known,
                unit.group(1),
                operations.stream().map(EditOptions::wanted).toList());
    }

    private static Machine addBus(Machine machine, String text) {
        Matcher copy = ASSIGNMENT.matcher(text);
        return copy.matches() ? Buses.addCopy(machine, copy.group(1), copy.group(2)) : Buses.add(machine, text);
    }

    private static Machine addFile(Machine machine, String text) {
        Matcher file = match(ASSIGNMENT, text);
        Matcher size = match(SIZE, file.group(2));
        int width = size.group(2) == null ? machine.wordBits() : Integer.parseInt(size.group(2));
        return RegisterFiles.add(machine, file.group(1), Integer.parseInt(size.group(1)), width);
    }

    private static List<Connection> connections(Machine machine, String text) {
        Matcher parts = match(ASSIGNMENT, text);
        return items(parts.group(2)).stream()
                .flatMap(bus -> Connections.between(machine, parts.group(1), bus).stream())
                .toList();
    }

    private static Machine disconnect(Machine machine, List<Connection> connections) {
        if (Collections.disjoint(connections, Connection.allOf(machine))) {
            throw new ConvoyException("there is no such connection");
        }
        return Connections.remove(machine, connections);
    }

    private static Machine set(Machine machine, OperationSet known, Range range) {
        if (range.values().size() > 1) {
            throw new IllegalArgumentException("give one value; 'sweep --vary' tries several");
        }
        range.check(machine, known);
        return range.apply(machine, known, range.values().get(0));
    }
}

package convoy.backend.plugin;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.machine.Bus;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Template;
import convoy.common.operation.OperationSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives the tables for a machine, or collects every reason why C cannot be compiled for it. */
public final class TargetBuilder {
    /** The stack and frame pointers, and the three operands of a select. */
    static final int MIN_REGISTERS = 5;

    private final Machine machine;
    private final OperationSet operations;
    private final Set<String> problems = new LinkedHashSet<>();
    private Map<String, String> obstacles = Map.of();
    private @Nullable TargetTables tables;

    public TargetBuilder(Machine machine, OperationSet operations) {
        this.machine = machine;
        this.operations = operations;
        if (machine.buses().size() > BankTable.MAX_COMPONENTS
                || machine.registerFiles().size() > BankTable.MAX_COMPONENTS) {
            problems.add(
                    "machine: it has more than " + BankTable.MAX_COMPONENTS + " buses or register files; remove some");
        } else {
            build();
        }
    }

    public List<String> problems() {
        List<String> symptoms = List.copyOf(problems);
        return symptoms.isEmpty()
                ? symptoms
                : new BusDiagnosis(machine, mended -> List.copyOf(new TargetBuilder(mended, operations).problems))
                        .explain(symptoms);
    }

    /** For an operation that a unit has but cannot run, the reason and a remedy. */
    Optional<String> obstacle(String operation) {
        return Optional.ofNullable(obstacles.get(operation));
    }

    public Target target() {
        if (tables == null || !problems.isEmpty()) {
            throw new ConvoyException("C cannot be compiled for this machine:\n  " + String.join("\n  ", problems()));
        }
        return new Target(machine, operations, tables);
    }

    private void build() {
        problems.addAll(StructureCheck.problems(machine));
        BankTable table = new BankTable(machine);
        ImplementationTable units = new ImplementationTable(machine, operations, table, new int[0]);
        int[] files = {};
        // Files that cannot exchange values form separate groups; the one that serves the most operations is used.
        long bestScore = -1;
        for (int[] group : fileGroups(table.banks())) {
            ImplementationTable served = new ImplementationTable(machine, operations, table, group);
            long registers = Arrays.stream(group)
                    .map(file -> machine.registerFiles().get(file).size())
                    .sum();
            long score = served.usable.stream()
                                    .map(Implementation::operation)
                                    .distinct()
                                    .count()
                            << 32
                    | registers;
            if (score > bestScore) {
                bestScore = score;
                units = served;
                files = group;
            }
        }
        obstacles = units.obstacles;
        problems.addAll(units.faults);
        problems.addAll(new RequiredOperations(machine, table.banks(), units.usable, units.obstacles).problems());
        AddressPorts addressPorts = new AddressPorts(machine, operations, table.banks());
        List<Implementation> usable = addressPorts.preferringReach(units.usable);
        problems.addAll(addressPorts.problems(usable));
        Network network = table.network(files, units.resourceCount());
        Immediates immediates = immediates(table, network);
        if (files.length == 0) {
            problems.addAll(noRegisters());
            return;
        }
        Bank returnAddress = table.returnAddress().orElse(null);
        if (returnAddress != null
                && Arrays.stream(files).allMatch(file -> network.hops()[returnAddress.id()][file] > 1)) {
            problems.add(
                    "port " + returnAddress.describe()
                            + ": the return address reaches no register file; connect the port's output to a bus that writes one");
        }
        if (returnAddress != null
                && units.usable.stream().noneMatch(each -> each.operation().equals("call"))
                && network.hops()[files[0]][returnAddress.id()] == Network.UNREACHABLE) {
            problems.add("port " + returnAddress.describe() + ": nothing reaches it, and there is no call operation to"
                    + " set it; connect the port's input to a bus that a register file drives");
        }
        Guards guards =
                machine.controlUnit() == null ? Guards.NONE : GuardChoice.choose(machine, table, network, units.usable);
        Convention convention = new ConventionChoice(machine, network, units.usable, immediates, guards)
                .choose(returnAddress == null ? 0 : returnAddress.first());
        if (convention.limit() < MIN_REGISTERS) {
            problems.add("register file "
                    + Arrays.stream(files)
                            .mapToObj(file -> network.banks()[file].unit())
                            .collect(Collectors.joining(", "))
                    + ": too few registers; " + MIN_REGISTERS
                    + " must remain besides those kept for copies between buses, so add "
                    + (MIN_REGISTERS - convention.limit()) + " more of " + machine.wordBits() + " bits"
                    + withheldFiles().map(file -> ", or " + file.remedy()).collect(Collectors.joining()));
        }
        tables = new TargetTables(network, usable, immediates, guards, convention);
    }

    private List<String> noRegisters() {
        String wide = machine.registerFiles().stream()
                .filter(this::holdsWords)
                .map(RegisterFile::name)
                .collect(Collectors.joining(", "));
        List<String> withheld = withheldFiles()
                .map(file -> file.describe() + "; " + file.remedy())
                .toList();
        if (wide.isEmpty() && !withheld.isEmpty()) {
            return withheld;
        }
        return List.of(
                wide.isEmpty()
                        ? "machine: too few registers; add a register file of type normal with at least "
                                + MIN_REGISTERS + " registers of " + machine.wordBits() + " bits"
                        : "register file " + wide
                                + ": nothing that is read from it reaches its write port, so its registers"
                                + " cannot be used; connect a read port and a write port to one bus of "
                                + machine.wordBits()
                                + " bits");
    }

    private Stream<WithheldFile> withheldFiles() {
        return machine.registerFiles().stream().flatMap(file -> WithheldFile.of(file, machine).stream());
    }

    private boolean holdsWords(RegisterFile file) {
        return file.width() >= machine.wordBits()
                && file.width() <= Long.SIZE
                && WithheldFile.of(file, machine).isEmpty()
                && file.size() > (file.zeroRegister() ? 1 : 0);
    }

    /** The sets of files in which a value can be copied from any register to any other. */
    private List<int[]> fileGroups(Bank[] banks) {
        int[] all = IntStream.range(0, machine.registerFiles().size())
                .filter(file -> holdsWords(machine.registerFiles().get(file)))
                .toArray();
        long transit = Arrays.stream(all).mapToLong(file -> 1L << file).sum();
        BiPredicate<Integer, Integer> reaches =
                (from, to) -> (Reach.closure(banks, banks[from].readBuses(), transit) & banks[to].writeBuses()) != 0;
        List<int[]> groups = new ArrayList<>();
        for (int file : all) {
            int[] group = Arrays.stream(all)
                    .filter(other -> reaches.test(file, other) && reaches.test(other, file))
                    .toArray();
            if (group.length > 0 && group[0] == file) {
                groups.add(group);
            }
        }
        return groups;
    }

    private Immediates immediates(BankTable table, Network network) {
        int word = machine.wordBits();
        long fileWrites = network.files().length == 0 ? -1 : 0;
        for (int file : network.files()) {
            fileWrites |= network.banks()[file].writeBuses();
        }
        List<Immediates.Range> general = new ArrayList<>();
        Immediates.Range[] shorts = new Immediates.Range[network.busCount()];
        for (int i = 0; i < shorts.length; i++) {
            Bus bus = machine.buses().get(i);
            shorts[i] = range(bus.immediateWidth(), bus.signExtendsImmediates(), bus.width());
            general.add((fileWrites >>> i & 1) != 0 ? shorts[i] : Immediates.Range.EMPTY);
        }
        List<Immediates.LongForm> longs = new ArrayList<>();
        Set<String> signless = new HashSet<>();
        for (Template template : machine.templates()) {
            for (ImmediateUnit unit : machine.immediateUnits()) {
                List<Template.Slot> slots = template.slots();
                if (!slots.isEmpty()
                        && slots.stream().allMatch(slot -> slot.immediateUnit().equals(unit.name()))) {
                    Bank bank = requireNonNull(table.find(Bank.Kind.IMMEDIATES, unit.name(), ""));
                    int bits = slots.stream().mapToInt(Template.Slot::width).sum();
                    Immediates.Range range = range(bits, unit.signExtends(), unit.width());
                    if (Math.min(bits, unit.width()) > Integer.SIZE) {
                        signless.add(unit.name());
                    }
                    // A loader takes the first template that fits, which may be an earlier one that loses the sign.
                    range = signless.contains(unit.name()) ? new Immediates.Range(0, range.max()) : range;
                    long buses = slots.stream()
                            .mapToLong(slot -> table.busBit(slot.name()))
                            .reduce(0, (a, b) -> a | b);
                    longs.add(new Immediates.LongForm(bank.id(), buses, range));
                    general.add((bank.readBuses() & fileWrites) != 0 ? range : Immediates.Range.EMPTY);
                }
            }
        }
        longs.sort(Comparator.comparingInt(form -> Long.bitCount(form.buses())));
        Immediates.Range all = new Immediates.Range(
                general.stream().mapToLong(Immediates.Range::min).reduce(0, Math::min),
                general.stream().mapToLong(Immediates.Range::max).reduce(-1, Math::max));
        if (all.max() < 1) {
            problems.add("buses " + machine.buses().stream().map(Bus::name).collect(Collectors.joining(", "))
                    + ": constants cannot be built, because no immediate that can hold 1 reaches a register file;"
                    + " give such a bus a short immediate, or connect an immediate unit to it");
        }
        return new Immediates(shorts, longs.toArray(Immediates.LongForm[]::new), all, word);
    }

    /** A field is extended only to the width of its bus or unit; from there on, zeros are added. */
    private Immediates.Range range(int bits, boolean signed, int containerBits) {
        // OpenASIP's instruction encoder keeps only the low 32 bits of an immediate, so a wider field loses its sign.
        int usable = Math.min(bits, containerBits);
        Immediates.Range range = Immediates.Range.of(
                Math.min(usable, Integer.SIZE), signed && usable <= Integer.SIZE, machine.wordBits());
        return containerBits < machine.wordBits() ? new Immediates.Range(0, range.max()) : range;
    }
}

package convoy.hardware.unit;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.AddressSpace;
import convoy.common.sim.MemoryOperation;
import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Signal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads and stores. The first access of each operation uses the unit's first channel, and so on. A channel has a memory
 * port for each word that one access can touch, which is more than one only for vectors and for {@code ldd}.
 */
final class MemoryLogic {
    private static final Pattern INITIALIZATION = Pattern.compile("i(ld|st)_init");
    private static final Pattern IMPLICIT = Pattern.compile("i(ldu?|st)\\d+(_ist\\d+)?");

    /** From the clock's edge to the data of a block RAM, in nanoseconds. */
    private static final double READ_DELAY = 2.5;

    /** @param units what is stored or loaded, the lowest address in the lowest bits */
    private record Access(Step.Owner owner, MemoryOperation kind, Signal address, Signal units) {
        int size() {
            return kind.units() * kind.elements();
        }

        int alignment() {
            return kind.littleEndian() ? kind.units() : Math.min(kind.units(), 4);
        }

        int words(int lanes) {
            return (size() - alignment() + 2 * lanes - 1) / lanes;
        }
    }

    private record Cursor(Signal address, Signal stride) {}

    private final Netlist netlist;
    private final Gates gates;
    private final IntegerLogic integers;
    private final AddressSpace space;
    private final List<List<Access>> channels = new ArrayList<>();
    private final Cursor loadCursor;
    private final Cursor storeCursor;

    MemoryLogic(Netlist netlist, IntegerLogic integers, AddressSpace space) {
        this.netlist = netlist;
        this.integers = integers;
        this.space = space;
        gates = new Gates(netlist);
        loadCursor = new Cursor(netlist.register("load_cursor", 32, true), netlist.register("load_stride", 32, true));
        storeCursor =
                new Cursor(netlist.register("store_cursor", 32, true), netlist.register("store_stride", 32, true));
    }

    static boolean isPlainAccess(String operation) {
        return MemoryOperation.named(operation) != null;
    }

    static boolean has(String operation) {
        return isPlainAccess(operation)
                || INITIALIZATION.matcher(operation).matches()
                || IMPLICIT.matcher(operation).matches();
    }

    List<Signal> results(Step step) {
        MemoryOperation plain = MemoryOperation.named(step.name());
        if (plain != null) {
            Signal address = step.input(0, 32);
            return access(
                    step,
                    plain,
                    plain.indexed() ? integers.sum(step, address, step.input(1, 32)) : address,
                    step.inputs().subList(plain.indexed() ? 2 : 1, step.inputs().size()));
        }
        Signal started = step.owner().started();
        Matcher initialization = INITIALIZATION.matcher(step.name());
        if (initialization.matches()) {
            Cursor cursor = initialization.group(1).equals("ld") ? loadCursor : storeCursor;
            netlist.write(cursor.address, started, step.input(0, 32), 0);
            netlist.write(cursor.stride, started, step.input(1, 32), 0);
            return List.of();
        }
        List<Signal> results = new ArrayList<>();
        for (String part : step.name().split("_", -1)) {
            MemoryOperation kind = requireNonNull(MemoryOperation.named(part.substring(1)));
            Cursor cursor = kind.stores() ? storeCursor : loadCursor;
            netlist.write(
                    cursor.address,
                    started,
                    netlist.wire("next_cursor", 32, "%s + %s", cursor.address, cursor.stride),
                    0);
            results.addAll(access(step, kind, cursor.address, step.inputs()));
        }
        return results;
    }

    private List<Signal> access(Step step, MemoryOperation kind, Signal address, List<Signal> data) {
        int bits = kind.units() * space.width();
        Signal units = kind.stores()
                ? Signal.join(data.stream()
                                .map(value -> ordered(value.resize(bits), kind.littleEndian()))
                                .toList())
                        .reverse(bits)
                : netlist.placeholder("loaded", bits * kind.elements());
        freeChannel(step.owner()).add(new Access(step.owner(), kind, address, units));
        return IntStream.range(0, kind.stores() ? 0 : kind.elements())
                .mapToObj(i -> ordered(units.bits(bits * i + bits - 1, bits * i), kind.littleEndian())
                        .extend(Long.SIZE, kind.signed()))
                .toList();
    }

    private Signal ordered(Signal value, boolean littleEndian) {
        return littleEndian ? value : value.reverse(space.width());
    }

    private List<Access> freeChannel(Step.Owner owner) {
        for (List<Access> channel : channels) {
            if (channel.stream().noneMatch(access -> access.owner.equals(owner))) {
                return channel;
            }
        }
        channels.add(new ArrayList<>());
        return channels.get(channels.size() - 1);
    }

    /** The least that this unit needs of its memory, or null if it makes no access. */
    @Nullable
    MemoryShape needs() {
        return channels.stream()
                .flatMap(List::stream)
                .map(access -> MemoryShape.serving(
                        space, access.alignment(), access.kind.stores() ? Integer.MAX_VALUE : access.owner.latency()))
                .reduce(MemoryShape::and)
                .orElse(null);
    }

    void build(String unit, MemoryShape shape, boolean littleEndian, Nets nets) {
        for (List<Access> channel : channels) {
            Signal address = gates.oneOf(
                    "address",
                    channel.stream()
                            .map(each ->
                                    new Gates.Case(each.owner.selected(), each.address.resize(shape.unitAddressBits())))
                            .toList());
            Signal window = ports(unit, channel, address, shape, littleEndian, nets);
            for (Access access : channel) {
                if (!access.kind.stores()) {
                    netlist.define(access.units, aligned(window, address, shape, access.alignment()));
                }
            }
        }
    }

    /** Makes a channel's ports, and returns the words that they read, the lowest address in the lowest bits. */
    private Signal ports(
            String unit, List<Access> channel, Signal address, MemoryShape shape, boolean littleEndian, Nets nets) {
        int lanes = shape.lanes();
        int bits = shape.wordBits();
        int words = channel.stream().mapToInt(each -> each.words(lanes)).max().orElseThrow();
        List<Gates.Case> data = new ArrayList<>();
        List<Gates.Case> strobes = new ArrayList<>(List.of(new Gates.Case(Signal.LOW, Signal.zero(words * lanes))));
        for (Access store : channel.stream().filter(each -> each.kind.stores()).toList()) {
            Signal offset = Signal.join(
                    address.bits(shape.offsetBits() - 1, log(store.alignment())), Signal.zero(log(store.alignment())));
            Signal mask = Signal.constant(store.size(), -1).resize(words * lanes);
            strobes.add(new Gates.Case(store.owner.started(), shifted("store_lanes", mask, offset, 1)));
            // An aligned value can be offered to every place that it might go to.
            Signal spread = store.size() == store.alignment()
                    ? store.units.repeat(words * lanes / store.size())
                    : shifted("store_units", store.units.resize(words * bits), offset, space.width());
            data.add(new Gates.Case(store.owner.selected(), spread));
        }
        Signal allData = gates.oneOf("store_data", data);
        Signal allStrobes = gates.oneOrZero("store_strobes", strobes);
        Signal first = address.bits(address.width() - 1, shape.offsetBits());
        Signal window = Signal.zero(0);
        for (int i = 0; i < words; i++) {
            int word = i;
            MemoryPort port = nets.memoryPort(unit, shape);
            List<Signal> users = channel.stream()
                    .filter(each -> each.words(lanes) > word)
                    .map(each -> each.owner.started())
                    .toList();
            Signal wordAddress = i == 0
                    ? first
                    : netlist.wire("next_word", first.width(), "%s + %s", first, Signal.constant(first.width(), i));
            Signal wordStrobes = allStrobes.bits(lanes * i + lanes - 1, lanes * i);
            Signal wordData = allData.bits(bits * i + bits - 1, bits * i);
            netlist.strobe("mem_enable", port.enable(), gates.any("accesses", users), shape.issueStage());
            netlist.output("mem_address", port.address(), wordAddress, shape.issueStage());
            netlist.output(
                    "mem_write", port.write(), littleEndian ? wordStrobes : wordStrobes.reverse(1), shape.issueStage());
            netlist.output("mem_write_data", port.writeData(), ordered(wordData, littleEndian), shape.issueStage());
            Signal read = netlist.input("mem_read_data", port.readData(), shape.issueStage() + 1, READ_DELAY);
            window = Signal.join(ordered(read, littleEndian), window);
        }
        return window;
    }

    private Signal shifted(String name, Signal value, Signal count, int laneBits) {
        Signal result = value;
        for (int bit = 0; bit < count.width(); bit++) {
            result = gates.choose(name, count.bit(bit), result.shiftLeft(laneBits << bit), result);
        }
        return result;
    }

    /** Halves the word until the access lies at its bottom. Narrower accesses go on from where wider ones stop. */
    private Signal aligned(Signal window, Signal address, MemoryShape shape, int alignment) {
        Signal result = window;
        for (int bit = shape.offsetBits() - 1; bit >= log(alignment); bit--) {
            int step = space.width() << bit;
            result = gates.choose(
                    "aligned" + (1 << bit),
                    address.bit(bit),
                    result.bits(result.width() - 1, step),
                    result.resize(result.width() - step));
        }
        return result;
    }

    private static int log(int power) {
        return Integer.numberOfTrailingZeros(power);
    }
}

package convoy.hardware.unit;

import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Net;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Signal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The base operations that reach outside the core, and the clocks. All act in their trigger cycle. */
final class DeviceLogic {
    private final Netlist netlist;
    private final Gates gates;
    private final Nets nets;
    private final String unit;
    private final int megahertz;
    private final Map<String, Device> devices = new LinkedHashMap<>();
    private final Map<String, List<Step>> users = new LinkedHashMap<>();

    DeviceLogic(Netlist netlist, Nets nets, String unit, int megahertz) {
        this.netlist = netlist;
        this.nets = nets;
        this.unit = unit;
        this.megahertz = megahertz;
        gates = new Gates(netlist);
    }

    /** Null for an operation of another kind. */
    @Nullable
    List<Signal> results(Step step) {
        return switch (step.name()) {
            case "stdout", "stream_out", "leds" -> {
                use(step);
                yield List.of();
            }
            case "stream_in" -> {
                use(step);
                Signal valid = input("stream_in", "valid", 1);
                yield List.of(gates.choose("stream_byte", valid, input("stream_in", "data", 8), Signal.zero(8)));
            }
            case "stream_in_status" -> List.of(input("stream_in", "valid", 1));
            case "stream_out_status" -> List.of(input("stream_out", "full", 1));
            case "read_switch_state_all" -> List.of(input("switches", "state", 32));
            case "read_button_state_all" -> List.of(input("buttons", "state", 32));
            case "read_switch_state" -> List.of(bit(input("switches", "state", 32), step));
            case "read_button_state" -> List.of(bit(input("buttons", "state", 32), step));
            case "ecc" -> List.of(cycles());
            case "rtc" -> List.of(elapsed(step));
            case "rtimer" -> List.of(countdown(step));
            // The core cannot tell a stall from no time at all, and must give the same results with and without.
            case "lcc" -> List.of(Signal.LOW);
            case "sleep" -> List.of();
            default -> null;
        };
    }

    void build() {
        users.forEach((kind, steps) -> {
            Signal started = gates.any(
                    kind + "_started",
                    steps.stream().map(step -> step.owner().started()).toList());
            int width = kind.equals("leds") ? 32 : 8;
            Signal data = gates.oneOf(
                    kind + "_value",
                    steps.stream()
                            .map(step -> new Gates.Case(step.owner().selected(), step.input(0, width)))
                            .toList());
            switch (kind) {
                case "stream_in" -> netlist.strobe("stream_in_read", output(kind, "read", 1), started, 0);
                case "leds" -> {
                    Signal lit = netlist.register("lit", width, true);
                    netlist.write(lit, started, data, 0);
                    netlist.output("leds_state", output(kind, "state", width), lit, 0);
                }
                default -> {
                    netlist.strobe(kind + "_valid", output(kind, "valid", 1), started, 0);
                    netlist.output(kind + "_data", output(kind, "data", width), data, 0);
                }
            }
        });
        devices.values().forEach(nets::add);
    }

    private void use(Step step) {
        users.computeIfAbsent(step.name(), unused -> new ArrayList<>()).add(step);
    }

    private Signal input(String kind, String role, int width) {
        Net net = device(kind).inputs().computeIfAbsent(role, unused -> nets.net(width, unit, kind, role));
        return netlist.input(kind + "_" + role, net);
    }

    private Net output(String kind, String role, int width) {
        return device(kind).outputs().computeIfAbsent(role, unused -> nets.net(width, unit, kind, role));
    }

    private Device device(String kind) {
        return devices.computeIfAbsent(kind, unused -> new Device(kind, unit, new TreeMap<>(), new TreeMap<>()));
    }

    private Signal bit(Signal all, Step step) {
        return netlist.wire(step.name(), 32, "%s >> %s", all, step.input(0, 5)).bit(0);
    }

    private Signal cycles() {
        Signal count = netlist.register("cycles", 32, true);
        netlist.write(count, Signal.HIGH, plus("next_cycles", count, 1), 0);
        return count;
    }

    /** Microseconds since an input of 0. The cycle of that trigger is the first that counts. */
    private Signal elapsed(Step step) {
        Signal zero = gates.is("rtc_zero", step.input(0, 32), 0);
        Signal restart = gates.all("rtc_restart", List.of(step.owner().started(), zero));
        Signal time = netlist.register("rtc_microseconds", 32, true);
        Signal phase = phase("rtc", restart);
        netlist.write(time, restart, Signal.constant(32, 1 / megahertz), 0);
        netlist.write(time, gates.is("rtc_wraps", phase, megahertz - 1L), plus("rtc_later", time, 1), 0);
        return gates.choose("rtc_result", zero, Signal.zero(32), time);
    }

    /** The whole microseconds that are left, so the first is gone one cycle after a reload. */
    private Signal countdown(Step step) {
        Signal amount = step.input(0, 32);
        Signal reload =
                netlist.wire("rtimer_reload", 1, "%s & (|%s)", step.owner().started(), amount);
        Signal left = netlist.register("rtimer_microseconds", 32, true);
        Signal ticks = gates.is("rtimer_ticks", phase("rtimer", reload), 0);
        netlist.write(left, reload, plus("rtimer_first", amount, -1), 0);
        netlist.write(
                left, netlist.wire("rtimer_counts", 1, "%s & (|%s)", ticks, left), plus("rtimer_later", left, -1), 0);
        return left;
    }

    /** The cycles since a restart, modulo those of a microsecond. */
    private Signal phase(String name, Signal restart) {
        int width = Integer.SIZE - Integer.numberOfLeadingZeros(megahertz);
        Signal phase = netlist.register(name + "_phase", width, true);
        netlist.write(phase, restart, Signal.constant(width, 1 % megahertz), 0);
        netlist.write(phase, gates.is(name + "_wraps", phase, megahertz - 1L), Signal.zero(width), 0);
        netlist.write(phase, Signal.HIGH, plus(name + "_next_phase", phase, 1), 0);
        return phase;
    }

    private Signal plus(String name, Signal value, int amount) {
        return netlist.wire(name, value.width(), "%s + %s", value, Signal.constant(value.width(), amount));
    }
}

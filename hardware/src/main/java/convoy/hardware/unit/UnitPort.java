package convoy.hardware.unit;

import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Net;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Signal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A port of a function unit, with its register. An operation starts in its trigger cycle, straight from the buses, and
 * its result enters the register one cycle before it is due. A trigger port that no move reads thus needs none.
 */
final class UnitPort {
    /** From the clock's edge through a register file, a bus and a socket, in nanoseconds. */
    private static final double TRANSPORT_DELAY = 3.0;

    private record Result(Step.Owner owner, Signal value) {}

    private final Netlist netlist;
    private final Gates gates;
    private final String name;
    private final boolean triggers;
    private final Signal load;
    private final Signal data;
    private final Signal register;

    /** What a move reads. */
    private final Signal visible;

    /** What an operation reads. */
    private final Signal operand;

    private final Map<Integer, List<Result>> results = new TreeMap<>(Comparator.reverseOrder());

    UnitPort(Netlist netlist, String name, int width, boolean triggers, Nets.@Nullable Sink sink) {
        this.netlist = netlist;
        this.name = name;
        this.triggers = triggers;
        gates = new Gates(netlist);
        load = sink == null ? Signal.LOW : netlist.input(name + "_load", sink.load());
        data = sink == null
                ? Signal.zero(width)
                : netlist.input(name + "_data", sink.data(), 0, TRANSPORT_DELAY).resize(width);
        register = netlist.register(name + "_register", width, true);
        visible = netlist.placeholder("visible", width);
        operand = triggers ? data : netlist.glued(() -> gates.choose(name + "_value", load, data, visible));
    }

    Signal load() {
        return load;
    }

    Signal operand() {
        return operand;
    }

    void addResult(Step.Owner owner, Signal value, int latency) {
        results.computeIfAbsent(latency, unused -> new ArrayList<>())
                .add(new Result(owner, value.resize(register.width())));
    }

    /** Overrides a move in the same cycle, as a call does. */
    void set(Gates.Case write) {
        netlist.write(register, write.when(), write.value(), 0);
    }

    /** Call it when all placeholders of the datapath are defined. */
    void build() {
        Signal seen = register;
        Signal arrives = Signal.LOW;
        for (Map.Entry<Integer, List<Result>> due : results.entrySet()) {
            int latency = due.getKey();
            List<Result> inTime = new ArrayList<>(due.getValue());
            List<Result> late = new ArrayList<>(inTime);
            late.removeIf(result -> netlist.earliestStage(result.value) < latency);
            inTime.removeAll(late);
            netlist.write(register, started(inTime), value(inTime), latency - 1);
            if (!late.isEmpty()) {
                // The data of a load with latency 1 goes from the memory to the bus, and is kept afterwards.
                arrives = netlist.register(name + "_arrives", 1, true);
                netlist.write(arrives, Signal.HIGH, started(late), 0);
                seen = gates.choose(name + "_seen", arrives, netlist.present(value(late), latency), register);
            }
        }
        netlist.define(visible, seen);
        netlist.write(register, load, data, 0);
        netlist.write(register, arrives, seen, 0);
        if (results.isEmpty() && !triggers && !load.isZero()) {
            netlist.holds(register, operand);
        }
    }

    void offer(Net value) {
        netlist.output(name, value, visible, 0);
    }

    void offer(Nets.GuardBit guard) {
        Signal bit = visible.bit(0);
        for (int age = 1; age <= guard.age(); age++) {
            Signal older = netlist.register(name + "_history" + age, 1, true);
            netlist.write(older, Signal.HIGH, bit, 0);
            bit = older;
        }
        netlist.output(name + "_guard", guard.net(), bit, 0);
    }

    private Signal started(List<Result> some) {
        return gates.any(
                name + "_due", some.stream().map(each -> each.owner.started()).toList());
    }

    private Signal value(List<Result> some) {
        return gates.oneOf(
                name + "_result",
                some.stream()
                        .map(each -> new Gates.Case(each.owner.selected(), each.value))
                        .toList());
    }
}

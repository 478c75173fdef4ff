package convoy.hardware.rtl;

import convoy.common.machine.Bus;
import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Net;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Pins;
import convoy.hardware.netlist.Signal;
import convoy.hardware.netlist.VerilogModule;
import convoy.hardware.unit.Nets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A multiplexer for each bus, and one for each input socket. An idle bus carries any of its sources. */
public final class Interconnect {
    record Driver(Net value, boolean signExtends) {}

    /** @param buses by their position in the machine, in the order in which {@code select} counts them */
    record Socket(Net data, @Nullable Net select, List<Integer> buses, List<Net> loads) {}

    /** A bus carries a move if some port loads while its socket's {@code select}, if any, has this value. */
    public record Delivery(Net load, @Nullable Net select, int value) {}

    /** How to watch a bus from outside. */
    public record Probe(Net value, List<Delivery> deliveries) {}

    private final Netlist netlist = new Netlist(new Pins());
    private final Gates gates = new Gates(netlist);
    private final Nets nets;
    private final List<Signal> buses = new ArrayList<>();
    private final List<Probe> probes = new ArrayList<>();

    Interconnect(Nets nets) {
        this.nets = nets;
    }

    void addBus(Bus bus, @Nullable Net select, List<Driver> drivers) {
        List<Signal> values = drivers.stream()
                .map(driver -> input(driver.value).extend(bus.width(), driver.signExtends))
                .toList();
        Signal value = values.isEmpty() ? Signal.zero(bus.width()) : gates.indexed(bus.name(), input(select), values);
        Net net = nets.net(bus.width(), "bus", bus.name());
        netlist.output(net.name(), net, value, 0);
        buses.add(value);
        probes.add(new Probe(net, new ArrayList<>()));
    }

    void addSocket(Socket socket) {
        List<Signal> values = new ArrayList<>();
        for (int bus : socket.buses) {
            socket.loads.forEach(
                    load -> probes.get(bus).deliveries.add(new Delivery(load, socket.select, values.size())));
            values.add(buses.get(bus).resize(socket.data.width()));
        }
        String name = socket.data.name();
        netlist.output(name, socket.data, gates.indexed(name + "_chosen", input(socket.select), values), 0);
    }

    List<Probe> probes() {
        return probes;
    }

    VerilogModule module(String name) {
        return netlist.module(
                name, List.of("The buses and the input sockets. An idle bus carries any of its sources."));
    }

    private Signal input(@Nullable Net net) {
        return net == null ? Signal.zero(0) : netlist.input(net.name(), net);
    }
}

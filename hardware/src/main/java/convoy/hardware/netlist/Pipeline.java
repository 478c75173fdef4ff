package convoy.hardware.netlist;

import convoy.hardware.netlist.Netlist.Iteration;
import convoy.hardware.netlist.Netlist.Output;
import convoy.hardware.netlist.Netlist.Register;
import convoy.hardware.netlist.Netlist.Tap;
import convoy.hardware.netlist.Netlist.Write;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the outputs of a netlist depend on, cut into stages.
 *
 * @param taps all values that an output or a register takes
 * @param nodes each after its inputs
 */
record Pipeline(List<Register> registers, List<Iteration> iterations, List<Tap> taps, List<Node> nodes) {
    /** Gives the nodes their stages. */
    static Pipeline of(Netlist netlist) {
        List<Register> registers = liveRegisters(netlist);
        List<Write> writes =
                registers.stream().flatMap(each -> each.writes().stream()).toList();
        List<Tap> taps = Stream.concat(roots(netlist), taps(writes)).toList();
        Set<Node> needed =
                Set.copyOf(Stages.feeding(taps.stream().map(Tap::signal).toList()));
        List<Iteration> iterations = netlist.iterations.stream()
                .filter(each -> needed.contains(each.register()))
                .toList();
        List<Node> nodes =
                Stages.assign(taps, iterations.stream().map(Iteration::next).toList());
        Stream<Tap> conditions = Stream.concat(
                writes.stream().map(Write::condition),
                netlist.outputs.stream().filter(Output::gated).map(Output::value));
        Stages.feeding(conditions.map(Tap::signal).toList()).forEach(node -> node.controls = true);

        return new Pipeline(registers, iterations, taps, nodes);
    }

    private static Stream<Tap> roots(Netlist netlist) {
        return Stream.concat(netlist.outputs.stream().map(Output::value), netlist.views.values().stream());
    }

    private static Stream<Tap> taps(List<Write> writes) {
        return writes.stream().flatMap(write -> Stream.of(write.condition(), write.value()));
    }

    /** The registers that some output depends on. */
    private static List<Register> liveRegisters(Netlist netlist) {
        Set<Register> live = new LinkedHashSet<>();
        List<Tap> next = roots(netlist).toList();
        while (!next.isEmpty()) {
            List<Write> found = new ArrayList<>();
            for (Node node : Stages.feeding(next.stream().map(Tap::signal).toList())) {
                Register register = netlist.registers.get(node);
                if (register != null && live.add(register)) {
                    found.addAll(register.writes());
                }
            }
            next = taps(found).toList();
        }
        return netlist.registers.values().stream().filter(live::contains).toList();
    }
}

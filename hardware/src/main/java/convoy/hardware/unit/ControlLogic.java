package convoy.hardware.unit;

import static java.util.Objects.requireNonNull;

import convoy.hardware.netlist.Gates;
import convoy.hardware.netlist.Netlist;
import convoy.hardware.netlist.Signal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The base operations that read or change the program counter. They tell the fetch unit where to go. */
final class ControlLogic {
    private static final Pattern BRANCH = Pattern.compile("b((?:eq|ne|gt|ge|lt|le)u?|n?z1?)(r?)");

    private final Netlist netlist;
    private final Gates gates;
    private final IntegerLogic integers;
    private final Nets nets;
    private final List<Signal> taken = new ArrayList<>();
    private final List<Gates.Case> targets = new ArrayList<>();
    private final List<Signal> calls = new ArrayList<>();
    private final List<Step> loops = new ArrayList<>();

    ControlLogic(Netlist netlist, IntegerLogic integers, Nets nets) {
        this.netlist = netlist;
        this.integers = integers;
        this.nets = nets;
        gates = new Gates(netlist);
    }

    /** Null for an operation of another kind. */
    @Nullable
    List<Signal> results(Step step) {
        String name = step.name();
        int width = nets.pc().width();
        int last = step.inputs().size() - 1;
        Matcher branch = BRANCH.matcher(name);
        if (branch.matches()) {
            Signal target = branch.group(2).isEmpty() ? step.input(last, width) : relative(step, width);
            jump(step, condition(step, branch.group(1)), target);
            return List.of();
        }
        switch (name) {
            case "jump", "call" -> jump(step, Signal.HIGH, step.input(0, width));
            case "jumpr", "callr" -> jump(step, Signal.HIGH, relative(step, width));
            case "calla" ->
                jump(
                        step,
                        Signal.HIGH,
                        netlist.wire("calla_target", width, "%s + %s", step.input(0, width), step.input(1, width)));
            case "hwloop" -> loops.add(step);
            case "apc" -> {
                return List.of(relative(step, Long.SIZE));
            }
            default -> {
                return null;
            }
        }
        if (name.startsWith("call")) {
            calls.add(step.owner().started());
        }
        return List.of();
    }

    private Signal condition(Step step, String test) {
        return switch (test) {
            case "nz" -> gates.not("not_zero", gates.is("is_zero", step.input(0, 32), 0));
            case "z" -> gates.is("is_zero", step.input(0, 32), 0);
            case "nz1" -> step.input(0, 1);
            case "z1" -> gates.not("is_clear", step.input(0, 1));
            default -> requireNonNull(integers.result(step.named(test)));
        };
    }

    private Signal relative(Step step, int width) {
        int last = step.inputs().size() - 1;
        Signal offset = step.input(last, Math.min(step.slotWidths().get(last), 32));
        return netlist.wire("relative", width, "%s + %s", pc().resize(width), offset.signExtend(width));
    }

    private void jump(Step step, Signal condition, Signal target) {
        taken.add(gates.all(step.name() + "_taken", List.of(step.owner().started(), condition)));
        targets.add(new Gates.Case(step.owner().selected(), target));
    }

    private Signal pc() {
        return netlist.input("pc", nets.pc());
    }

    /** When a call sets the return address, and to what. */
    Gates.Case returnAddress(int delaySlots) {
        int width = nets.pc().width();
        return new Gates.Case(
                gates.any("calls", calls),
                netlist.wire("return_address", width, "%s + %s", pc(), Signal.constant(width, delaySlots + 1L)));
    }

    /** Only the control unit has these outputs. */
    void build() {
        netlist.output("jump", nets.jump(), gates.any("taken", taken), 0);
        netlist.output("target", nets.target(), gates.oneOf("destination", targets), 0);
        if (!loops.isEmpty()) {
            Nets.Loop loop = nets.addLoop();
            List<Signal> starts =
                    loops.stream().map(step -> step.owner().started()).toList();
            netlist.output("loop_start", loop.start(), gates.any("loops", starts), 0);
            netlist.output("loop_iterations", loop.iterations(), operand(0), 0);
            netlist.output("loop_length", loop.length(), operand(1), 0);
        }
    }

    private Signal operand(int index) {
        return gates.oneOf(
                "loop_operand",
                loops.stream()
                        .map(step -> new Gates.Case(step.owner().selected(), step.input(index, 32)))
                        .toList());
    }
}

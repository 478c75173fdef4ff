package convoy.backend.text;

import convoy.backend.allocate.Allocation;
import convoy.backend.allocate.Superblock;
import convoy.backend.emit.FunctionCode;
import convoy.backend.flow.CodeAddresses;
import convoy.backend.flow.DependenceGraph;
import convoy.backend.flow.Exit;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.flow.MachineInstr;
import convoy.backend.flow.Sequence;
import convoy.backend.flow.Value;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MirFunction;
import convoy.common.machine.Machine;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Notation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Lists a function after allocation, spilling and scheduling. These texts are for reading; nothing parses them. */
public final class PlanPrinter {
    /** The order that a superblock was scheduled in. The numbers are 0 unless it is a pipelined loop. */
    public record Scheduled(Sequence sequence, int initiationInterval, int stages) {}

    private final InstructionInfo machine;
    private final StringBuilder text = new StringBuilder();

    private PlanPrinter(String function, InstructionInfo machine, Attributes attributes) {
        this.machine = machine;
        text.append(new Statement("function", List.of("@" + Escapes.escape(function)), attributes))
                .append('\n');
    }

    /** Each superblock's MIR, after the place of every value that is live into it. */
    public static String allocation(Allocation allocation, InstructionInfo machine) {
        MirFunction function = allocation.superblocks().function;
        MirPrinter mir = new MirPrinter(function, machine);
        List<String> saved = allocation.saved().stream()
                .map(location -> register(location, machine))
                .toList();
        PlanPrinter out = new PlanPrinter(
                function.name,
                machine,
                new Attributes().putList("saves", saved).put("web_slots", allocation.slotCount(), 0));
        for (Superblock superblock : allocation.superblocks().inUse()) {
            out.open(superblock);
            superblock.homes.forEach((node, home) -> out.live(mir.nameOf(node), home.register(), home.slot()));
            superblock.blocks.forEach(block -> {
                out.text.append("  ").append(block).append(":\n");
                block.forEachNode(node -> out.line(mir.line(node, block)));
            });
        }
        return out.text.toString();
    }

    /** Each superblock's machine instructions with their spills and reloads, in the order that sizes the frame. */
    public static String spilled(FunctionPlan plan) {
        PlanPrinter out = new PlanPrinter(
                plan.name(),
                plan.machine,
                new Attributes()
                        .put("registers", plan.limit)
                        .put("frame_bytes", plan.frame().size())
                        .put("spill_slots", plan.spillSlots()));
        plan.dependenceGraphs().forEach(dependences -> out.sequence(dependences.baseline()));
        return out.text.toString();
    }

    /** For each superblock, the spilled order that the search chose, and then its moves, by offset in the function and bus. */
    public static String schedule(FunctionPlan plan, List<Scheduled> chosen, FunctionCode code) {
        Machine machine = plan.machine.target.machine();
        List<Instruction> instructions = code.instructions();
        PlanPrinter out =
                new PlanPrinter(plan.name(), plan.machine, new Attributes().put("instructions", instructions.size()));
        Map<Integer, List<Scheduled>> starting = chosen.stream()
                .collect(Collectors.groupingBy(
                        each -> code.starts().getOrDefault(each.sequence.dependences().superblock, 0)));
        for (int offset = 0; offset < instructions.size(); offset++) {
            for (Scheduled each : starting.getOrDefault(offset, List.of())) {
                out.sequence(each.sequence);
                out.text.append(
                        each.stages == 0
                                ? "  moves:\n"
                                : "  moves: [initiation_interval=" + each.initiationInterval + " stages=" + each.stages
                                        + "]\n");
            }
            List<String> slots = new ArrayList<>();
            Instruction instruction = instructions.get(offset);
            instruction
                    .moves()
                    .forEach(move -> slots.add(machine.buses().get(move.bus()).name() + ": " + Notation.of(move)));
            instruction
                    .immediates()
                    .forEach(each ->
                            slots.add("[" + Notation.of(each.destination()) + "=" + Notation.of(each.value()) + "]"));
            out.line(String.format(Locale.ROOT, "%4d  %s", offset, slots.isEmpty() ? "..." : String.join(", ", slots)));
        }
        return out.text.toString();
    }

    private void sequence(Sequence sequence) {
        DependenceGraph dependences = sequence.dependences();
        open(dependences.superblock);
        dependences.entering.forEach(value -> live(nameOf(value), value.entryLocation, value.entrySlot));
        sequence.instrs().forEach(this::instr);
    }

    private void open(Superblock superblock) {
        text.append("superblock ")
                .append(superblock.id)
                .append(':')
                .append(new Attributes()
                        .putList("blocks", superblock.blocks)
                        .put("frequency", (float) superblock.frequency(), 1f))
                .append('\n');
    }

    private void line(Object line) {
        text.append("    ").append(line).append('\n');
    }

    private void live(String value, int register, int slot) {
        Attributes places = new Attributes()
                .put("register", register < 0 ? "" : register(register, machine), "")
                .put("slot", slot, Value.NOWHERE);
        line(new Statement("live", List.of(value), places));
    }

    private void instr(MachineInstr instr) {
        Exit exit = instr.exit;
        Superblock target = exit == null ? null : exit.target();
        Attributes out = new Attributes()
                .put("exit", exit == null ? "" : exit.kind().name().toLowerCase(Locale.ROOT), "")
                .put("register", instr.register == Value.NOWHERE ? "" : register(instr.register, machine), "");
        instr.demands.forEach(demand -> out.put(register(demand.place(), machine), nameOf(demand.value())));
        instr.stores.forEach(demand -> out.put("slot" + demand.place(), nameOf(demand.value())));
        line(new Statement(
                instr.outputs.length == 0 ? null : String.join(", ", namesOf(instr.outputs)),
                instr.operation != null
                        ? instr.operation.name()
                        : instr.kind.name().toLowerCase(Locale.ROOT),
                namesOf(instr.inputs),
                instr.guard == null ? null : nameOf(instr.guard),
                instr.inverted,
                target == null ? List.of() : List.of("superblock " + target.id),
                out));
    }

    private static List<String> namesOf(Value[] values) {
        return Arrays.stream(values).map(PlanPrinter::nameOf).toList();
    }

    /** These values are numbered within their superblock, so they are spelt unlike MIR's. */
    private static String nameOf(Value value) {
        if (value.immediate instanceof Constant.Reference reference
                && reference.symbol().equals(CodeAddresses.SYMBOL)) {
            return "address" + reference.addend();
        }
        return value.immediate == null ? "t" + value.id : Notation.of(value.immediate);
    }

    private static String register(int location, InstructionInfo machine) {
        return Notation.of(machine.target.network().terminal(location, null));
    }
}

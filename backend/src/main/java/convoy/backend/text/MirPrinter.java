package convoy.backend.text;

import convoy.backend.mir.Block;
import convoy.backend.mir.Call;
import convoy.backend.mir.Effect;
import convoy.backend.mir.FrameSlot;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.InlineAssembly;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.Label;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Implementation;
import convoy.common.llvm.ir.IrDetail;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Writes a function as text from which {@link MirParser} makes one that compiles to the same code. It changes nothing
 * in the function, and also prints one that the verifier refuses.
 */
public final class MirPrinter {
    private final MirFunction function;
    private final InstructionInfo machine;
    private final AccessText accesses;
    private final Map<Node, String> names = new HashMap<>();
    private final Map<Object, String> addressNames = new HashMap<>();
    private final Map<String, Integer> namesakes = new HashMap<>();
    private final IdentityHashMap<Object, String> assemblyNames = new IdentityHashMap<>();
    private final IdentityHashMap<MachineOp, Integer> instances = new IdentityHashMap<>();
    private final List<Statement> declarations = new ArrayList<>();

    public MirPrinter(MirFunction function, InstructionInfo machine) {
        this.function = function;
        this.machine = machine;
        this.accesses = new AccessText(function, machine.target.space(0));
        // Sums order their terms by id, so the addresses are declared in the order of theirs.
        function.constants().forEach(this::declare);
        for (MirFunction.JumpTable table : function.jumpTables) {
            List<Integer> labels = table.entries().stream().map(Label::number).toList();
            declarations.add(new Statement(
                    "table", List.of("@" + Escapes.escape(table.name())), new Attributes().putList("labels", labels)));
        }
        Set<Node> used = new HashSet<>();
        function.forEachNode(node -> Collections.addAll(used, node.inputs));
        function.forEachNode(node -> {
            if (used.contains(node) || node.op == Op.PHI || node.op.isArithmetic()) {
                names.put(node, "%" + names.size());
            }
            InlineAssembly assembly = node.detail() instanceof Call call ? call.assembly() : null;
            if (assembly != null && !assemblyNames.containsKey(assembly)) {
                String name = "asm" + assemblyNames.size();
                assemblyNames.put(assembly, name);
                declarations.addAll(InlineAssemblyText.print(name, assembly));
            }
        });
    }

    public static String print(MirFunction function, InstructionInfo machine) {
        return new MirPrinter(function, machine).text();
    }

    private String text() {
        StringBuilder text = new StringBuilder("function @" + Escapes.escape(function.name))
                .append(new Attributes()
                        .flag("in_source_order", function.inSourceOrder)
                        .flag("grows_stack", function.growsStack)
                        .flag("has_unrolled_loops", function.hasUnrolledLoops)
                        .put("calls_per_cycle", function.callsPerCycle, -1.0)
                        .put("frame_align", function.frameAlignment, 1))
                .append('\n');
        declarations.forEach(line -> text.append("    ").append(line).append('\n'));
        for (Block block : function.blocks) {
            Attributes out = new Attributes()
                    .putList("from", block.predecessors)
                    .put("frequency", block.frequency, 1.0)
                    .put("landing_chance", block.landingChance, -1.0)
                    .put("trips", block.trips, 0)
                    .put("unrolled", block.unrolled, 1)
                    .flag("interleaved", block.interleaved)
                    .flag("remainder", block.remainder)
                    .flag("keeps_rolled", block.keepsRolled)
                    .flag("counted", block.counted)
                    .put("label", block.label == null ? "" : block.label.number(), "");
            text.append(block).append(':').append(out).append('\n');
            block.forEachNode(
                    node -> text.append("    ").append(line(node, block)).append('\n'));
        }
        return text.toString();
    }

    private void declare(Node constant) {
        if (constant.detail() instanceof GlobalSymbol symbol && !addressNames.containsKey(symbol)) {
            // The backend's own calls know less of a routine than the program's declaration of it does.
            int count = namesakes.merge(symbol.name(), 1, Integer::sum);
            String name = "@" + Escapes.escape(symbol.name()) + (count == 1 ? "" : "#" + count);
            addressNames.put(symbol, name);
            declarations.add(new Statement(
                    "symbol",
                    List.of(name),
                    new Attributes()
                            .flag("code", symbol.isCode())
                            .put("size", symbol.size(), 0)
                            .put("align", symbol.alignment(), 1)));
        } else if (constant.detail() instanceof FrameSlot slot && !addressNames.containsKey(slot)) {
            boolean incoming = slot.equals(FrameSlot.INCOMING);
            String name = incoming ? "incoming" : "slot" + slot.number();
            addressNames.put(slot, name);
            declarations.add(new Statement(
                    "stack",
                    List.of(name),
                    new Attributes()
                            .put("size", slot.size(), 0)
                            .put("align", slot.alignment(), 1)
                            .flag("scratch", function.isScratch(slot))));
        }
    }

    /** A value as an operand. */
    String nameOf(Node node) {
        if (!node.op.isConstant()) {
            return names.getOrDefault(node, "%undefined");
        }
        if (node.isNumber()) {
            return Long.toString(node.number);
        }
        String base = node.detail() instanceof Label label
                ? "label(" + label.number() + ")"
                : addressNames.getOrDefault(node.detail(), "@undeclared");
        return base + (node.number > 0 ? "+" : "") + (node.number == 0 ? "" : node.number);
    }

    /** A node of the block, as one line. */
    public String line(Node node, Block block) {
        boolean guarded = node.guarded && node.inputs.length > 0;
        List<String> operands = new ArrayList<>();
        for (int i = 0; i < node.operandCount(); i++) {
            String edge = i < block.predecessors.size() ? block.predecessors.get(i) + ":" : "?:";
            operands.add((node.op == Op.PHI ? edge : "") + nameOf(node.input(i)));
        }
        Attributes out = new Attributes();
        String suffix = suffix(node, out);
        if (node.detail() instanceof Call call) {
            out.put("fixed", call.fixedWords(), node.inputs.length - 1)
                    .put("results", call.resultWords(), 0)
                    .flag("pure", call.pure())
                    .flag("returns_twice", call.returnsTwice())
                    .put("assembly", assemblyNames.getOrDefault(call.assembly(), ""), "");
        } else if (node.detail() instanceof IrDetail.Call scopes) {
            out.put("declares", Attributes.join(AccessText.print(scopes.declaredScopes())));
        }
        if (node.access != null) {
            out.put("access", AccessText.type(node.access), suffix);
            accesses.print(node.access, out);
        }
        KnownBits.Facts derivable = KnownBits.derivable(node, function.word);
        out.put("probability", node == block.end ? block.probability : -1.0, -1.0)
                .putList("parallel_groups", node.parallelGroups)
                .put("zeros", Long.toHexString(node.zeros), Long.toHexString(derivable.zeros()))
                .put("sign_bits", node.signBits, derivable.signBits())
                .putLine(node.line);
        return new Statement(
                        names.get(node),
                        node.op.name().toLowerCase(Locale.ROOT) + (suffix.isEmpty() ? "" : "." + suffix),
                        operands,
                        guarded ? nameOf(node.input(node.operandCount())) : null,
                        node.guardInverted,
                        node == block.end
                                ? block.successors.stream().map(Block::toString).toList()
                                : List.of(),
                        out)
                .toString();
    }

    private String suffix(Node node, Attributes out) {
        if (node.detail() instanceof MachineOp operation) {
            return operation(operation, out);
        }
        return switch (node.op) {
            case LOAD, STORE -> node.access == null ? "" : AccessText.type(node.access);
            case PARAMETER, RESULT -> Long.toString(node.number);
            default -> node.number == 0 ? "" : Long.toString(node.number);
        };
    }

    private String operation(MachineOp operation, Attributes out) {
        String spelling = machine.spellingOf(operation);
        if (spelling != null) {
            return Escapes.escape(spelling, "@|");
        }
        out.putList(
                        "units",
                        operation.implementations().stream()
                                .map(Implementation::unit)
                                .distinct()
                                .toList())
                .put("effect", operation.effect().name().toLowerCase(Locale.ROOT), "none")
                .flag("touches_memory", operation.touchesMemory());
        if (operation.effect() != Effect.ORDERED) {
            out.put("instance", instances.computeIfAbsent(operation, unused -> instances.size()));
        }
        return Escapes.escape(operation.name());
    }
}

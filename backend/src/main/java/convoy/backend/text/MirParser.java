package convoy.backend.text;

import convoy.backend.mir.Block;
import convoy.backend.mir.Call;
import convoy.backend.mir.Effect;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.KnownBits;
import convoy.backend.mir.MachineOp;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import convoy.backend.plugin.Implementation;
import convoy.common.ConvoyException;
import convoy.common.llvm.ir.IrDetail;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link MirPrinter} writes, with any names for values and blocks. It refuses text that describes no
 * function, naming the line; whether the function is well formed is for the verifier to say.
 */
public final class MirParser {
    private record Line(String place, Statement statement) {
        /** Gives a fault its place. */
        void read(Consumer<Statement> reader) {
            at(place, () -> reader.accept(statement));
        }
    }

    private final InstructionInfo machine;
    private final MirFunction function;
    private final Declarations declarations;
    private final AccessText accesses;
    private final Map<String, Block> blocks = new HashMap<>();
    private final Map<String, Node> values = new HashMap<>();
    private final Map<String, MachineOp> instances = new HashMap<>();

    /** Each block's own line, and then those of its nodes. */
    private final Map<Block, List<Line>> bodies = new LinkedHashMap<>();

    private final Map<Node, Line> sources = new LinkedHashMap<>();

    private MirParser(Statement header, InstructionInfo machine) {
        if (!header.head().equals("function")) {
            throw new IllegalArgumentException("expected 'function @name'");
        }
        this.machine = machine;
        function = new MirFunction(Declarations.symbolName(header.onlyOperand()), new Word(machine.target.wordBits()));
        function.inSourceOrder = header.attributes().takeFlag("in_source_order");
        function.growsStack = header.attributes().takeFlag("grows_stack");
        function.hasUnrolledLoops = header.attributes().takeFlag("has_unrolled_loops");
        function.callsPerCycle = header.attributes().take("calls_per_cycle", Double::parseDouble, -1.0);
        function.frameAlignment = header.attributes().takeInt("frame_align", 1);
        declarations = new Declarations(function, machine.target.machine());
        accesses = new AccessText(function, machine.target.space(0));
    }

    /** The functions of a text. {@code source} names it in messages. */
    public static List<MirFunction> parse(String source, String text, InstructionInfo machine) {
        List<List<Line>> groups = new ArrayList<>();
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String place = source + ":" + (i + 1);
            String code = lines.get(i).replace("\uFEFF", "").split(";", 2)[0].strip();
            if (!code.isEmpty()) {
                at(place, () -> {
                    Statement statement = Statement.parse(code);
                    if (groups.isEmpty() || statement.head().equals("function")) {
                        groups.add(new ArrayList<>());
                    }
                    groups.get(groups.size() - 1).add(new Line(place, statement));
                });
            }
        }
        List<MirFunction> functions = new ArrayList<>();
        for (List<Line> group : groups) {
            group.get(0).read(header -> functions.add(new MirParser(header, machine).read(group)));
        }
        return functions;
    }

    private static void at(String place, Runnable step) {
        try {
            step.run();
        } catch (NumberFormatException e) {
            throw new ConvoyException(place + ": expected a number (" + e.getMessage() + ")", e);
        } catch (IllegalArgumentException e) {
            throw new ConvoyException(place + ": " + e.getMessage(), e);
        }
    }

    /** Blocks and values may be used before they are defined, so all are created before any is connected. */
    private MirFunction read(List<Line> lines) {
        List<Line> body = null;
        for (Line line : lines.subList(1, lines.size())) {
            if (line.statement.head().endsWith(":")) {
                body = new ArrayList<>();
                Block block = function.newBlock();
                bodies.put(block, body);
                line.read(header -> define(block, header));
            }
            if (body == null) {
                line.read(declarations::read);
            } else {
                body.add(line);
            }
        }
        if (bodies.isEmpty()) {
            throw new IllegalArgumentException("the function has no block");
        }
        bodies.forEach(this::fill);
        bodies.forEach((block, own) -> own.get(0).read(header -> orderPredecessors(block, header.attributes())));
        sources.forEach((node, line) -> line.read(statement -> connect(node, statement)));
        lines.forEach(line -> line.read(statement -> statement.attributes().refuseRest()));
        function.numberNodes();
        return function;
    }

    private void define(Block block, Statement header) {
        if (!header.operands().isEmpty() || !header.targets().isEmpty() || header.guard() != null) {
            throw new IllegalArgumentException("only attributes may follow a block's name");
        }
        Declarations.define(blocks, header.head().substring(0, header.head().length() - 1), block);
        Attributes in = header.attributes();
        block.frequency = in.take("frequency", Double::parseDouble, 1.0);
        block.landingChance = in.take("landing_chance", Double::parseDouble, -1.0);
        block.trips = in.take("trips", Long::parseLong, 0L);
        block.unrolled = in.takeInt("unrolled", 1);
        block.remainder = in.takeFlag("remainder");
        block.interleaved = in.takeFlag("interleaved");
        block.keepsRolled = in.takeFlag("keeps_rolled");
        block.counted = in.takeFlag("counted");
        block.label = in.has("label") ? declarations.label(in.take("label")) : null;
    }

    private Block block(String name) {
        return Declarations.find(blocks, name);
    }

    private void fill(Block block, List<Line> lines) {
        Line last = lines.get(lines.size() - 1);
        if (lines.size() == 1) {
            throw new ConvoyException(last.place + ": the block is empty");
        }
        for (Line line : lines.subList(1, lines.size())) {
            line.read(statement -> sources.put(place(create(statement), block, statement, line.equals(last)), line));
        }
    }

    private Node place(Node node, Block block, Statement statement, boolean isLast) {
        if (node.op.isTerminator() != isLast || (!isLast && !statement.targets().isEmpty())) {
            throw new IllegalArgumentException("a block's last line, and no other, is a jump, a branch or a return");
        }
        if (node.op == Op.PHI && !block.nodes.isEmpty()) {
            throw new IllegalArgumentException("phis come first in their block");
        }
        node.block = block;
        if (isLast) {
            block.end = node;
            block.probability = statement.attributes().take("probability", Double::parseDouble, -1.0);
            statement.targets().forEach(name -> block.addSuccessor(block(name)));
        } else {
            (node.op == Op.PHI ? block.phis : block.nodes).add(node);
        }
        String name = statement.name();
        if (name != null) {
            if (!name.startsWith("%")) {
                throw new IllegalArgumentException("the name '" + name + "' needs a % in front");
            }
            Declarations.define(values, name, node);
        }
        return node;
    }

    /** A node that has no inputs yet. */
    private Node create(Statement statement) {
        Attributes in = statement.attributes();
        String[] head = statement.head().split("\\.", 2);
        String suffix = head.length == 2 ? head[1] : "";
        Op op = Attributes.oneOf(Op.values(), head[0], "operation");
        if (op.isConstant()) {
            throw new IllegalArgumentException("a constant is written where it is used");
        }
        boolean accessing = op == Op.LOAD || op == Op.STORE;
        long number = accessing || op == Op.MACHINE || suffix.isEmpty() ? 0 : Long.parseLong(suffix);
        Node node = function.node(op, number, detail(op, suffix, statement));
        if (accessing || in.has("access")) {
            node.access = accesses.parse(accessing ? suffix : in.take("access"), in, this::block);
        }
        node.parallelGroups = in.takeList("parallel_groups", Integer::valueOf);
        node.line = in.takeLine();
        return node;
    }

    private @Nullable Object detail(Op op, String suffix, Statement statement) {
        Attributes in = statement.attributes();
        return switch (op) {
            case MACHINE -> operation(Escapes.unescape(suffix), in);
            case CALL ->
                new Call(
                        in.takeInt("fixed", statement.operands().size() - 1),
                        in.takeInt("results", 0),
                        in.takeFlag("pure"),
                        in.takeFlag("returns_twice"),
                        in.has("assembly") ? declarations.assembly(in.take("assembly")) : null);
            case SCOPE ->
                in.has("declares")
                        ? new IrDetail.Call(
                                0, new long[0], new int[0], false, false, in.takeList("declares", AccessText::scope))
                        : null;
            default -> null;
        };
    }

    private MachineOp operation(String name, Attributes in) {
        boolean onUnits = in.has("units");
        MachineOp found =
                onUnits ? machine.on(name, in.takeList("units", unit -> unit(unit, name))) : machine.spelled(name);
        if (found == null) {
            throw new IllegalArgumentException("the machine has no operation '" + name + "'");
        }
        if (!onUnits) {
            return found;
        }
        MachineOp own = new MachineOp(
                name,
                found.choices(),
                in.take("effect", word -> Attributes.oneOf(Effect.values(), word, "effect"), Effect.NONE),
                in.takeFlag("touches_memory"));
        return in.has("instance") ? instances.computeIfAbsent(name + " " + in.take("instance"), unused -> own) : own;
    }

    private Implementation unit(String unit, String operation) {
        return machine.target.implementations(operation).stream()
                .filter(each -> each.unit().equals(unit))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no unit '" + unit + "' has '" + operation + "'"));
    }

    /** Without {@code from}, the predecessors stay in the order of the text. */
    private void orderPredecessors(Block block, Attributes in) {
        if (in.has("from")) {
            List<Block> listed = in.takeList("from", this::block);
            if (listed.size() != block.predecessors.size() || !listed.containsAll(block.predecessors)) {
                throw new IllegalArgumentException("'from' must list the blocks that lead here");
            }
            block.predecessors.clear();
            block.predecessors.addAll(listed);
        }
    }

    private void connect(Node node, Statement statement) {
        node.inputs = node.op == Op.PHI
                ? incoming(node.block(), statement.operands())
                : statement.operands().stream().map(this::value).toArray(Node[]::new);
        String guard = statement.guard();
        if (guard != null) {
            node.guardBy(value(guard), statement.inverted());
        }
        KnownBits.Facts derivable = KnownBits.derivable(node, function.word);
        node.zeros = statement.attributes().take("zeros", hex -> Long.parseUnsignedLong(hex, 16), derivable.zeros());
        node.signBits = statement.attributes().takeInt("sign_bits", derivable.signBits());
    }

    private Node[] incoming(Block block, List<String> operands) {
        Map<Block, Node> byEdge = new HashMap<>();
        for (String operand : operands) {
            List<String> parts = Attributes.pair(operand);
            byEdge.put(block(parts.get(0)), value(parts.get(1)));
        }
        Node[] inputs = block.predecessors.stream().map(byEdge::get).toArray(Node[]::new);
        if (operands.size() != inputs.length || Arrays.stream(inputs).anyMatch(Objects::isNull)) {
            throw new IllegalArgumentException("a phi needs one value for each block that leads to it");
        }
        return inputs;
    }

    private Node value(String word) {
        return word.startsWith("%") ? Declarations.find(values, word) : declarations.constant(word);
    }
}

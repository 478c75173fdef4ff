package convoy.backend.allocate;

import convoy.backend.mir.Call;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.InlineAssembly;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.plugin.Convention;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What interprocedural register allocation knows of a partition. Functions are allocated bottom-up, so that a call
 * loses only the registers that its callee really changes. A function whose callers all come after it need not follow
 * the convention at all: it saves nothing, and they keep their values out of its way.
 *
 * <p>Requires the MIR of every function after the last pass, with frequencies.
 *
 * <p>Guarantees that a function keeps the callee-saved registers if anything can reach it without knowing it: another
 * partition, a pointer, assembly, a recursive call, or a tail call from a function that must keep them.
 */
public final class CallGraph {
    /**
     * Saves that a callee leaves out may end up in its caller's prologue. That loses if the caller makes fewer calls
     * than this each time it runs.
     */
    private static final double USUALLY_CALLED = 0.5;

    private final BitSet calleeSaved = new BitSet();
    private final Map<String, MirFunction> exact = new HashMap<>();
    private final Set<MirFunction> bottomUp = new LinkedHashSet<>();
    private final Set<MirFunction> called = new HashSet<>();
    private final Set<MirFunction> exempt = new HashSet<>();
    private final Map<MirFunction, BitSet> kept = new HashMap<>();

    /** Knows no callee. */
    public CallGraph(Convention convention) {
        Arrays.stream(convention.calleeSaved()).forEach(calleeSaved::set);
    }

    /**
     * @param weak the functions that another definition may replace
     * @param exposed those that other partitions, variables or aliases may refer to
     */
    public CallGraph(Convention convention, List<MirFunction> functions, Set<String> weak, Set<String> exposed) {
        this(convention);
        for (MirFunction function : functions) {
            if (!weak.contains(function.name)) {
                exact.put(function.name, function);
            }
            if (!exposed.contains(function.name) && !function.growsStack) {
                exempt.add(function);
            }
        }
        Set<MirFunction> seen = new HashSet<>();
        functions.forEach(function -> visit(function, seen));
        exempt.retainAll(called);
        List<MirFunction> order = bottomUp();
        for (int i = order.size() - 1; i >= 0; i--) {
            MirFunction caller = order.get(i);
            caller.forEachNode(node -> {
                if (node.op == Op.TAIL_CALL && !exempt.contains(caller)) {
                    exempt.remove(callee(node));
                }
            });
        }
    }

    private void visit(MirFunction caller, Set<MirFunction> seen) {
        if (!seen.add(caller)) {
            return;
        }
        Map<MirFunction, Double> calls = new LinkedHashMap<>();
        caller.forEachNode(node -> {
            bindToConvention(caller, node);
            MirFunction callee = callee(node);
            if (callee != null) {
                calls.merge(callee, node.block().frequency, Double::sum);
            }
        });
        calls.forEach((callee, frequency) -> {
            visit(callee, seen);
            boolean recursive = !bottomUp.contains(callee);
            // A caller that grows its stack relies on its frame pointer.
            if (recursive || caller.growsStack || (frequency < USUALLY_CALLED && returns(caller))) {
                exempt.remove(callee);
            }
            if (!recursive) {
                called.add(callee);
            }
        });
        bottomUp.add(caller);
    }

    /** Takes the exemption from each function whose address a node lets escape, and from those that switch frames. */
    private void bindToConvention(MirFunction function, Node node) {
        for (int i = 0; i < node.inputs.length && node.op != Op.HOLD; i++) {
            if (i != targetIndex(node)) {
                exempt.remove(functionAt(node.input(i)));
            }
        }
        InlineAssembly assembly = node.op == Op.CALL ? node.detail(Call.class).assembly() : null;
        if (assembly != null) {
            InlineAssembly.withReferences(assembly.instructions(), reference -> {
                exempt.remove(exact.get(reference.symbol()));
                return reference;
            });
        }
        if (node.op == Op.SAVE_CONTEXT || node.op == Op.LONG_JUMP) {
            exempt.remove(function);
        }
    }

    /** Which input says where a call goes, or -1. */
    private static int targetIndex(Node node) {
        return node.op == Op.TAIL_CALL
                ? 1
                : node.op == Op.CALL && node.detail(Call.class).assembly() == null ? 0 : -1;
    }

    private @Nullable MirFunction callee(Node node) {
        return targetIndex(node) < 0 ? null : functionAt(node.input(targetIndex(node)));
    }

    private @Nullable MirFunction functionAt(Node address) {
        if (address.op == Op.HOLD) {
            return functionAt(address.input(0));
        }
        return address.op == Op.SYMBOL
                ? exact.get(address.detail(GlobalSymbol.class).name())
                : null;
    }

    static boolean returns(MirFunction function) {
        return function.blocks.stream().anyMatch(block -> block.end.op == Op.RETURN || block.end.op == Op.TAIL_CALL);
    }

    /** The order in which to allocate: each function after its callees, but for those that recursion leads back to. */
    public List<MirFunction> bottomUp() {
        return new ArrayList<>(bottomUp);
    }

    /** Whether a caller gains from each register that the function leaves alone. */
    boolean hasInformedCallers(MirFunction function) {
        return called.contains(function);
    }

    /** Whether the function must give the callee-saved registers back as it got them. */
    public boolean mustSave(MirFunction function) {
        return returns(function) && !exempt.contains(function);
    }

    /** The registers that outlast a call or a tail call. */
    BitSet keptBy(Node node) {
        Call call = node.op == Op.CALL ? node.detail(Call.class) : null;
        if (call != null
                && (call.returnsTwice()
                        || (call.assembly() != null && !call.assembly().keepsCalleeSaved()))) {
            return new BitSet();
        }
        return kept.getOrDefault(callee(node), calleeSaved);
    }

    /** Tells the callers that are still to come which registers a function gives back unchanged. */
    void publish(MirFunction function, BitSet registers) {
        if (returns(function)) {
            kept.put(function, registers);
        }
    }
}

package convoy.backend.analysis;

import convoy.backend.mir.Access;
import convoy.backend.mir.Block;
import convoy.backend.mir.FrameSlot;
import convoy.backend.mir.GlobalSymbol;
import convoy.backend.mir.MirFunction;
import convoy.backend.mir.Node;
import convoy.backend.mir.Op;
import convoy.backend.mir.Word;
import convoy.common.llvm.ir.IrDetail;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Decides whether two memory accesses can touch the same byte. */
public final class Aliases {
    private Aliases() {}

    /** Records each access's position, while addresses are still plain sums. */
    public static void locate(MirFunction function, Loops loops) {
        Map<Loop, Inductions> inductions = new HashMap<>();
        for (Block block : function.blocks) {
            if (block.nodes.stream().anyMatch(node -> node.access != null)) {
                locate(
                        block,
                        inductions.computeIfAbsent(loops.of(block), loop -> new Inductions(function, loop)),
                        function.word);
            }
        }
    }

    /** Likewise for one block, with the sums of its innermost loop. */
    public static void locate(Block block, Inductions sums, Word word) {
        for (Node node : block.nodes) {
            if (node.access != null) {
                Linear address = sums.form(node.input(0));
                Linear step = sums.stepOf(address);
                OptionalLong stride =
                        step != null && step.isConstant() ? OptionalLong.of(step.constant()) : OptionalLong.empty();
                node.access = node.access.at(new Access.Position(
                        address.terms(),
                        address.constant(),
                        stride,
                        isValid(node, word),
                        node.access.isParallelIn(block)));
            }
        }
    }

    /** Whether the access lies inside an object whatever path led to it, and so cannot fail. */
    public static boolean isValid(Node access, Word word) {
        Node address = access.input(0);
        Node base = address.op == Op.ADD ? address.input(1) : address;
        long reach = address == base ? 0 : possibleBits(address.input(0), word);
        long size = objectSize(base);
        int bytes = access.access().bytes();
        return base.number >= 0
                && reach >= 0
                && reach <= size - base.number - bytes
                && ((reach | ~base.zeros) & (bytes - 1)) == 0
                && !access.access().isVolatile();
    }

    /** Whether a load cannot fail once another access has happened: it reads the same place, or the same struct. */
    public static boolean vouchesFor(Access done, Access load) {
        Access.Position a = done.position();
        Access.Position b = load.position();
        // One that is valid anyway may itself have run early, and then says nothing about the object's type.
        if (a == null
                || b == null
                || a.valid()
                || done.isVolatile()
                || !done.space().equals(load.space())
                || !a.base().equals(b.base())) {
            return false;
        }
        IrDetail.Field x = done.facts() == null ? null : done.facts().field();
        IrDetail.Field y = load.facts() == null ? null : load.facts().field();
        return (a.offset() == b.offset() && done.bytes() >= load.bytes())
                || (x != null
                        && y != null
                        && x.struct() == y.struct()
                        && a.offset() - x.offset() == b.offset() - y.offset());
    }

    /** The size of the variable or stack object that a constant address points into, or 0 if it is not known. */
    public static long objectSize(Node address) {
        return address.op == Op.SYMBOL
                ? address.detail(GlobalSymbol.class).size()
                : address.op == Op.FRAME ? address.detail(FrameSlot.class).size() : 0;
    }

    /** The bits that an index can have even if it is computed ahead of time from garbage, so only masks count. */
    private static long possibleBits(Node index, Word word) {
        if (index.withNumber(Op.SHL) || index.withNumber(Op.SHRU) || index.withNumber(Op.AND)) {
            return word.unsigned(word.evaluate(index.op, possibleBits(index.input(0), word), index.input(1).number));
        }
        return word.unsigned(-1);
    }

    /** Whether an access can overlap a later one that runs {@code iterations} iterations of their loop after it. */
    public static boolean mayOverlap(Access first, Access second, int iterations) {
        if (!first.space().equals(second.space()) || areDistinct(first.origin(), second.origin())) {
            return false;
        }
        Access.Position a = first.position();
        Access.Position b = second.position();
        if (a != null
                && b != null
                && a.base().equals(b.base())
                && (iterations == 0 || a.stride().isPresent())) {
            long distance = b.offset() + iterations * a.stride().orElse(0) - a.offset();
            return distance < first.bytes() && -distance < second.bytes();
        }
        if (iterations == 0
                ? areDifferentItems(first.workItem(), second.workItem())
                : a != null && b != null && a.parallel() && b.parallel()) {
            return false;
        }
        IrDetail.Access x = first.facts();
        IrDetail.Access y = second.facts();
        return x == null
                || y == null
                || !(haveUnrelatedTypes(x.typePath(), y.typePath())
                        || areDifferentFields(x.field(), y.field())
                        || excludes(x, y)
                        || excludes(y, x));
    }

    /**
     * Whether a load reads what another did {@code iterations} iterations of their loop before it. They must claim the
     * same about aliasing, or a store could be apart from one and still change what the other reads.
     */
    public static boolean readsAgain(Access first, Access second, int iterations) {
        Access.Position a = first.position();
        Access.Position b = second.position();
        return a != null
                && b != null
                && first.bytes() == second.bytes()
                && first.signed() == second.signed()
                && first.space().equals(second.space())
                && (iterations == 0 || a.stride().isPresent())
                && b.offset() + iterations * a.stride().orElse(0) == a.offset()
                && a.base().equals(b.base())
                && first.origin().equals(second.origin())
                && areEqual(first.facts(), second.facts());
    }

    private static boolean areEqual(IrDetail.@Nullable Access a, IrDetail.@Nullable Access b) {
        if (a == null || b == null) {
            return a == null && b == null;
        }
        return Arrays.equals(a.typePath(), b.typePath())
                && Objects.equals(a.field(), b.field())
                && a.scopes().equals(b.scopes())
                && a.noAliasScopes().equals(b.noAliasScopes())
                && a.groups().equals(b.groups());
    }

    private static boolean areDifferentItems(Access.@Nullable WorkItem a, Access.@Nullable WorkItem b) {
        return a != null && b != null && a.loop() == b.loop() && a.copy() != b.copy();
    }

    private static boolean areDistinct(Access.Origin a, Access.Origin b) {
        if (a.kind() == Access.Origin.Kind.READ_ONLY || b.kind() == Access.Origin.Kind.READ_ONLY) {
            return true;
        }
        if (a.kind() == Access.Origin.Kind.UNKNOWN
                || b.kind() == Access.Origin.Kind.UNKNOWN
                || a.object() == b.object()) {
            return false;
        }
        return a.kind() == Access.Origin.Kind.LOCAL
                || b.kind() == Access.Origin.Kind.LOCAL
                || (a.kind() == Access.Origin.Kind.GLOBAL && b.kind() == Access.Origin.Kind.GLOBAL);
    }

    private static boolean areDifferentFields(IrDetail.@Nullable Field a, IrDetail.@Nullable Field b) {
        return a != null && b != null && a.struct() == b.struct() && a.offset() != b.offset();
    }

    /** Types of one language alias only if one is the other's ancestor. */
    private static boolean haveUnrelatedTypes(int[] a, int[] b) {
        int shared = Arrays.mismatch(a, b);
        return shared > 0 && shared < Math.min(a.length, b.length);
    }

    /** Whether, in some domain, all of one access's scopes are among those that the other does not alias. */
    private static boolean excludes(IrDetail.Access scoped, IrDetail.Access other) {
        for (IrDetail.Scope scope : scoped.scopes()) {
            if (scoped.scopes().stream()
                    .allMatch(each -> each.domain() != scope.domain()
                            || other.noAliasScopes().contains(each))) {
                return true;
            }
        }
        return false;
    }
}

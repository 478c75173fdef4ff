package convoy.backend.text;

import convoy.backend.mir.Access;
import convoy.backend.mir.Block;
import convoy.backend.mir.FrameSlot;
import convoy.backend.mir.MirFunction;
import convoy.common.llvm.ir.IrDetail;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * Prints and parses what is known of the loads and stores of one function. Alias analysis only compares objects, bases
 * and runs of a parallel loop with one another, so each is written as a number that stands for it.
 */
final class AccessText {
    private static final String SCRATCH = "scratch";

    private final MirFunction function;
    private final String usualSpace;
    private final IdentityHashMap<Object, Integer> objectNumbers = new IdentityHashMap<>();
    private final Map<Object, Integer> baseNumbers = new HashMap<>();
    private final Map<String, Object> objects = new HashMap<>();

    AccessText(MirFunction function, String usualSpace) {
        this.function = function;
        this.usualSpace = usualSpace;
    }

    /** The width in bits, after {@code s} if it is signed and {@code u} if not. */
    static String type(Access access) {
        return (access.signed() ? "s" : "u") + access.bytes() * Byte.SIZE;
    }

    void print(Access access, Attributes out) {
        out.put("align", access.alignment(), access.bytes())
                .put("space", Escapes.escape(access.space()), Escapes.escape(usualSpace))
                .flag("volatile", access.isVolatile());
        Object object = access.origin().object();
        out.put(
                "origin",
                access.origin().kind().name().toLowerCase(Locale.ROOT) + (object == null ? "" : ":" + nameOf(object)),
                "unknown");
        IrDetail.Access facts = access.facts();
        if (facts != null) {
            out.put(
                            "tbaa",
                            Attributes.join(
                                    Arrays.stream(facts.typePath()).boxed().toList()))
                    .putList("scopes", print(facts.scopes()))
                    .putList("noalias", print(facts.noAliasScopes()))
                    .putList("groups", facts.groups());
            IrDetail.Field field = facts.field();
            if (field != null) {
                out.put("field", field.struct() + ":" + field.offset());
            }
        }
        Access.Position position = access.position();
        if (position != null) {
            int base = baseNumbers.computeIfAbsent(position.base(), unused -> baseNumbers.size());
            out.put("position", base + ":" + position.offset());
            position.stride().ifPresent(stride -> out.put("stride", stride));
            out.flag("valid", position.valid()).flag("parallel", position.parallel());
        }
        Access.WorkItem item = access.workItem();
        if (item != null) {
            out.put("item", nameOf(item.loop()) + ":" + item.copy());
        }
    }

    /** A later pass may name a block or the scratch slot again, so these must come back as themselves. */
    private String nameOf(Object object) {
        if (object instanceof FrameSlot slot && function.isScratch(slot)) {
            return SCRATCH;
        }
        if (object instanceof Block block && function.blocks.contains(block)) {
            return block.toString();
        }
        return objectNumbers
                .computeIfAbsent(object, unused -> objectNumbers.size())
                .toString();
    }

    static List<String> print(List<IrDetail.Scope> scopes) {
        return scopes.stream().map(scope -> scope.domain() + ":" + scope.id()).toList();
    }

    static IrDetail.Scope scope(String text) {
        List<String> parts = Attributes.pair(text);
        return new IrDetail.Scope(Integer.parseInt(parts.get(1)), Integer.parseInt(parts.get(0)));
    }

    Access parse(String type, Attributes in, Function<String, Block> blocks) {
        if (!type.matches("[su](8|16|32|64)")) {
            throw new IllegalArgumentException("'" + type + "' is no type of an access, as u8 or s32 are");
        }
        int bytes = Integer.parseInt(type.substring(1)) / Byte.SIZE;
        int alignment = in.takeInt("align", bytes);
        boolean isVolatile = in.takeFlag("volatile");
        String[] origin = in.take("origin", text -> text, "unknown").split(":", 2);
        IrDetail.Access facts = in.has("tbaa")
                ? new IrDetail.Access(
                        alignment,
                        isVolatile,
                        in.takeInts("tbaa"),
                        in.has("field") ? field(in.take("field")) : null,
                        in.takeList("scopes", AccessText::scope),
                        in.takeList("noalias", AccessText::scope),
                        in.takeList("groups", Integer::valueOf))
                : null;
        Access access = new Access(
                bytes,
                type.startsWith("s"),
                alignment,
                in.take("space", Escapes::unescape, usualSpace),
                isVolatile,
                new Access.Origin(
                        Attributes.oneOf(Access.Origin.Kind.values(), origin[0], "kind of origin"),
                        origin.length == 1 ? null : object(origin[1], blocks)),
                facts);
        if (in.has("position")) {
            List<String> position = Attributes.pair(in.take("position"));
            access = access.at(new Access.Position(
                    position.get(0),
                    Long.parseLong(position.get(1)),
                    in.take("stride", text -> OptionalLong.of(Long.parseLong(text)), OptionalLong.empty()),
                    in.takeFlag("valid"),
                    in.takeFlag("parallel")));
        }
        if (in.has("item")) {
            List<String> item = Attributes.pair(in.take("item"));
            access = access.in(new Access.WorkItem(object(item.get(0), blocks), Integer.parseInt(item.get(1))));
        }
        return access;
    }

    private Object object(String name, Function<String, Block> blocks) {
        if (name.matches("\\d+")) {
            return objects.computeIfAbsent(name, unused -> new Object());
        }
        return name.equals(SCRATCH) ? function.scratch() : blocks.apply(name);
    }

    private static IrDetail.Field field(String text) {
        List<String> parts = Attributes.pair(text);
        return new IrDetail.Field(Integer.parseInt(parts.get(0)), Long.parseLong(parts.get(1)));
    }
}

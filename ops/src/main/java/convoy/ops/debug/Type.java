package convoy.ops.debug;

import convoy.common.debug.SourceType;
import convoy.common.debug.SourceType.Kind;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A type with the means to find those that it names. */
final class Type {
    private static final SourceType VOID = new SourceType(Kind.OPAQUE, "void", 0, SourceType.NONE, List.of());

    final SourceType shape;
    private final List<SourceType> table;

    /** Gives the length of a variable-length array from the name of the local that holds it. */
    private final ToLongFunction<String> lengths;

    /** Of a pointer that the debugger has made, and that is in no table. */
    private final @Nullable Type pointee;

    private Type(SourceType shape, List<SourceType> table, ToLongFunction<String> lengths, @Nullable Type pointee) {
        this.shape = shape;
        this.table = table;
        this.lengths = lengths;
        this.pointee = pointee;
    }

    static Type of(List<SourceType> table, int number) {
        return of(table, number, name -> SourceType.NONE);
    }

    static Type of(List<SourceType> table, int number, ToLongFunction<String> lengths) {
        return new Type(number == SourceType.NONE ? VOID : table.get(number), table, lengths, null);
    }

    static Type integer() {
        return of(List.of(new SourceType(Kind.SIGNED, "long long", Long.BYTES, SourceType.NONE, List.of())), 0);
    }

    Type pointer(int bytes) {
        return new Type(new SourceType(Kind.POINTER, "*", bytes, SourceType.NONE, List.of()), table, lengths, this);
    }

    Kind kind() {
        return shape.kind();
    }

    Type target() {
        return pointee != null ? pointee : of(table, shape.target(), lengths);
    }

    Type of(SourceType.Member member) {
        return of(table, member.type(), lengths);
    }

    /** Without typedefs and qualifiers. */
    Type bare() {
        return kind() == Kind.TYPEDEF || kind() == Kind.QUALIFIED ? target().bare() : this;
    }

    /** An array has the qualifiers of its elements. */
    boolean is(String qualifier) {
        return switch (kind()) {
            case QUALIFIED -> shape.name().equals(qualifier) || target().is(qualifier);
            case TYPEDEF, ARRAY -> target().is(qualifier);
            default -> false;
        };
    }

    boolean isCharacter() {
        return bare().kind() == Kind.SIGNED_CHAR || bare().kind() == Kind.UNSIGNED_CHAR;
    }

    boolean isSigned() {
        Type bare = bare();
        return switch (bare.kind()) {
            case SIGNED, SIGNED_CHAR -> true;
            case ENUM -> bare.shape.target() == SourceType.NONE || bare.target().isSigned();
            default -> false;
        };
    }

    /** Of an array; negative if it is not known. */
    long length() {
        return shape.members().isEmpty()
                ? shape.size()
                : lengths.applyAsLong(shape.members().get(0).name());
    }

    /** In bytes; 0 if it is not known. */
    long size() {
        Type bare = bare();
        return bare.kind() == Kind.ARRAY
                ? Math.max(0, bare.length()) * bare.target().size()
                : bare.shape.size();
    }

    /** As C writes it in a cast. */
    String name() {
        return declare("");
    }

    private String declare(String declarator) {
        String grouped = declarator.matches("[*&].*") ? "(" + declarator + ")" : declarator;
        return switch (kind()) {
            case POINTER, REFERENCE -> target().declare(shape.name() + declarator);
            case ARRAY -> target().declare(grouped + "[" + (length() < 0 ? "" : length()) + "]");
            case FUNCTION -> target().declare(grouped + "(" + parameters() + ")");
            case QUALIFIED ->
                target().kind() == Kind.POINTER
                        ? target().declare(join(shape.name(), declarator))
                        : shape.name() + " " + target().declare(declarator);
            default -> join(shape.name(), declarator);
        };
    }

    private static String join(String word, String declarator) {
        return declarator.isEmpty() || declarator.startsWith("[") ? word + declarator : word + " " + declarator;
    }

    private String parameters() {
        return shape.members().isEmpty()
                ? "void"
                : shape.members().stream()
                        .map(parameter -> parameter.type() == SourceType.NONE
                                ? "..."
                                : of(parameter).name())
                        .collect(Collectors.joining(", "));
    }
}

package convoy.common.llvm;

import convoy.common.debug.SourceType;
import convoy.common.debug.SourceType.Kind;
import convoy.common.debug.SourceType.Member;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/** Copies the source's types out of a module's debug information, and numbers them. */
final class DebugTypes {
    // Operands of a type.
    private static final int BASE = 3;
    private static final int ELEMENTS = 4;

    private static final SourceType UNKNOWN = new SourceType(Kind.OPAQUE, "?", 0, SourceType.NONE, List.of());

    private final List<SourceType> types = new ArrayList<>();
    private final Map<Long, Integer> numbers = new HashMap<>();

    List<SourceType> all() {
        return List.copyOf(types);
    }

    int number(@Nullable DebugNode node) {
        if (node == null) {
            return SourceType.NONE;
        }
        Integer number = numbers.get(node.id());
        if (number == null) {
            // It has its number before it is read, since a struct may point to itself.
            number = add(UNKNOWN);
            numbers.put(node.id(), number);
            SourceType type = read(node);
            types.set(number, type);
        }
        return number;
    }

    private int add(SourceType type) {
        types.add(type);
        return types.size() - 1;
    }

    private SourceType read(DebugNode node) {
        if (node.kind() == LLVM.LLVMDISubroutineTypeMetadataKind) {
            return function(node);
        }
        Map<String, String> fields = node.fields();
        if (node.kind() == LLVM.LLVMDIBasicTypeMetadataKind) {
            Kind kind = encoding(fields.getOrDefault("encoding", ""));
            return new SourceType(kind, node.name(), bytes(node), SourceType.NONE, List.of());
        }
        return switch (fields.getOrDefault("tag", "")) {
            case "DW_TAG_pointer_type" -> derived(Kind.POINTER, "*", node);
            case "DW_TAG_reference_type" -> derived(Kind.REFERENCE, "&", node);
            case "DW_TAG_rvalue_reference_type" -> derived(Kind.REFERENCE, "&&", node);
            case "DW_TAG_typedef" -> derived(Kind.TYPEDEF, node.qualifiedName(), node);
            case "DW_TAG_const_type" -> derived(Kind.QUALIFIED, "const", node);
            case "DW_TAG_volatile_type" -> derived(Kind.QUALIFIED, "volatile", node);
            case "DW_TAG_restrict_type" -> derived(Kind.QUALIFIED, "restrict", node);
            case "DW_TAG_atomic_type" -> derived(Kind.QUALIFIED, "_Atomic", node);
            case "DW_TAG_array_type" -> array(node.list(ELEMENTS), number(node.operand(BASE)));
            case "DW_TAG_structure_type" -> tagged(Kind.STRUCT, "struct", node, fields);
            case "DW_TAG_class_type" -> tagged(Kind.STRUCT, "class", node, fields);
            case "DW_TAG_union_type" -> tagged(Kind.UNION, "union", node, fields);
            case "DW_TAG_enumeration_type" -> tagged(Kind.ENUM, "enum", node, fields);
            default -> UNKNOWN;
        };
    }

    private static Kind encoding(String name) {
        return switch (name) {
            case "DW_ATE_signed" -> Kind.SIGNED;
            case "DW_ATE_unsigned", "DW_ATE_UTF" -> Kind.UNSIGNED;
            case "DW_ATE_signed_char" -> Kind.SIGNED_CHAR;
            case "DW_ATE_unsigned_char" -> Kind.UNSIGNED_CHAR;
            case "DW_ATE_boolean" -> Kind.BOOLEAN;
            case "DW_ATE_float" -> Kind.FLOAT;
            case "DW_ATE_complex_float" -> Kind.COMPLEX;
            default -> Kind.OPAQUE;
        };
    }

    private static long bytes(DebugNode type) {
        return LLVM.LLVMDITypeGetSizeInBits(type.ref()) / Byte.SIZE;
    }

    private SourceType derived(Kind kind, String name, DebugNode node) {
        return new SourceType(kind, name, bytes(node), number(node.operand(BASE)), List.of());
    }

    /** The list starts with the result, and ends with a gap if the function is variadic. */
    private SourceType function(DebugNode node) {
        DebugNode signature = node.operand(BASE);
        List<Member> parameters = new ArrayList<>();
        for (int i = 1; signature != null && i < signature.operandCount(); i++) {
            parameters.add(new Member("", number(signature.operand(i)), 0, 0));
        }
        return new SourceType(
                Kind.FUNCTION, "", 0, number(signature == null ? null : signature.operand(0)), parameters);
    }

    /** An array of several dimensions becomes an array of arrays. */
    private SourceType array(List<DebugNode> dimensions, int element) {
        if (dimensions.isEmpty()) {
            return UNKNOWN;
        }
        int inner = dimensions.size() == 1 ? element : add(array(dimensions.subList(1, dimensions.size()), element));
        DebugNode length = dimensions.get(0).operand(0);
        if (length != null && length.kind() == LLVM.LLVMDILocalVariableMetadataKind) {
            Member holder = new Member(length.text(DebugNode.VARIABLE_NAME), SourceType.NONE, 0, 0);
            return new SourceType(Kind.ARRAY, "", SourceType.NONE, inner, List.of(holder));
        }
        String count = dimensions.get(0).fields().getOrDefault("count", "");
        return new SourceType(
                Kind.ARRAY, "", count.matches("\\d{1,18}") ? Long.parseLong(count) : SourceType.NONE, inner, List.of());
    }

    private SourceType tagged(Kind kind, String keyword, DebugNode node, Map<String, String> fields) {
        String name = keyword + " " + (node.name().isEmpty() ? "{...}" : node.qualifiedName());
        if (fields.getOrDefault("flags", "").contains("DIFlagFwdDecl")) {
            return new SourceType(Kind.OPAQUE, name, 0, SourceType.NONE, List.of());
        }
        List<Member> members = new ArrayList<>();
        for (DebugNode element : node.list(ELEMENTS)) {
            if (element.kind() == LLVM.LLVMDIEnumeratorMetadataKind) {
                long value = new BigInteger(element.fields().getOrDefault("value", "0")).longValue();
                members.add(new Member(element.text(0), SourceType.NONE, value, 0));
            } else if (element.kind() == LLVM.LLVMDIDerivedTypeMetadataKind) {
                addMember(element, members);
            }
        }
        return new SourceType(kind, name, bytes(node), number(node.operand(BASE)), members);
    }

    private void addMember(DebugNode member, List<Member> members) {
        Map<String, String> fields = member.fields();
        String flags = fields.getOrDefault("flags", "");
        DebugNode type = member.operand(BASE);
        boolean inherited = "DW_TAG_inheritance".equals(fields.get("tag"));
        if (type != null
                && !flags.contains("DIFlagStaticMember")
                && (inherited || "DW_TAG_member".equals(fields.get("tag")))) {
            members.add(new Member(
                    member.name(),
                    number(type),
                    flags.contains("DIFlagVirtual") ? SourceType.NONE : LLVM.LLVMDITypeGetOffsetInBits(member.ref()),
                    flags.contains("DIFlagBitField") ? (int) LLVM.LLVMDITypeGetSizeInBits(member.ref()) : 0));
        }
    }
}

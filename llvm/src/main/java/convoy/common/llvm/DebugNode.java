package convoy.common.llvm;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/**
 * A node of debug information. The C API has accessors for few of their fields, so the others are taken from the
 * operands, in the order that LLVM's {@code DebugInfoMetadata.h} gives them.
 */
record DebugNode(LLVMContextRef context, LLVMMetadataRef ref) {
    // Operands of a variable.
    static final int VARIABLE_NAME = 1;
    static final int STATIC_MEMBER = 6;

    /** An operand of a subprogram. */
    static final int LINKAGE_NAME = 3;

    private static final Pattern STRING = Pattern.compile("\"[^\"]*\"");
    private static final Pattern FIELD = Pattern.compile("(\\w+): ([^,)]*)");

    /** Of any scope but a file, and so of any type. */
    private static final int SCOPE = 1;

    private static final int NAME = 2;

    static @Nullable DebugNode of(LLVMContextRef context, @Nullable LLVMMetadataRef ref) {
        return ref == null || ref.isNull() ? null : new DebugNode(context, ref);
    }

    long id() {
        return ref.address();
    }

    /** One of LLVM's {@code MetadataKind} constants. */
    int kind() {
        return LLVM.LLVMGetMetadataKind(ref);
    }

    boolean isLexicalBlock() {
        return kind() == LLVM.LLVMDILexicalBlockMetadataKind || kind() == LLVM.LLVMDILexicalBlockFileMetadataKind;
    }

    private LLVMValueRef value() {
        return LLVM.LLVMMetadataAsValue(context, ref);
    }

    @Nullable
    DebugNode operand(int index) {
        List<LLVMValueRef> operands = MetadataNodes.operands(value());
        return index >= operands.size() || operands.get(index).isNull()
                ? null
                : new DebugNode(context, LLVM.LLVMValueAsMetadata(operands.get(index)));
    }

    int operandCount() {
        return LLVM.LLVMGetMDNodeNumOperands(value());
    }

    /** The nodes in an operand that is a list. */
    List<DebugNode> list(int index) {
        DebugNode list = operand(index);
        return MetadataNodes.operands(list == null ? null : list.value()).stream()
                .filter(element -> !element.isNull())
                .map(element -> new DebugNode(context, LLVM.LLVMValueAsMetadata(element)))
                .toList();
    }

    /** The node as LLVM's assembly has it, without its number. */
    String printed() {
        String text = NativeText.take(LLVM.LLVMPrintValueToString(value()));
        return text.substring(Math.max(0, text.indexOf("!DI")));
    }

    /** The numbers and flags, for which the C API has only the printed form. Strings are left out. */
    Map<String, String> fields() {
        Map<String, String> fields = new HashMap<>();
        FIELD.matcher(STRING.matcher(printed()).replaceAll(""))
                .results()
                .forEach(field -> fields.put(field.group(1), field.group(2)));
        return fields;
    }

    String name() {
        return text(NAME);
    }

    /** An operand that is a string; empty if it is absent. */
    String text(int index) {
        DebugNode string = operand(index);
        if (string == null || string.kind() != LLVM.LLVMMDStringMetadataKind) {
            return "";
        }
        try (IntPointer length = new IntPointer(1)) {
            return NativeText.read(LLVM.LLVMGetMDString(string.value(), length), length.get());
        }
    }

    /** The scope around a scope or type. */
    @Nullable
    DebugNode parent() {
        return operand(SCOPE);
    }

    /** The subprogram that a local scope lies in. */
    DebugNode subprogram() {
        DebugNode scope = this;
        while (scope.isLexicalBlock()) {
            scope = requireNonNull(scope.parent());
        }
        return scope;
    }

    /** The name of a scope's file. */
    String file() {
        DebugNode file = of(context, LLVM.LLVMDIScopeGetFile(ref));
        return file == null ? "" : file.text(0);
    }

    /** The name of a function or type, after those of the namespaces and classes around it. */
    String qualifiedName() {
        String name = name();
        return name.isEmpty() ? "" : qualifier(parent()) + name;
    }

    /** Such as {@code std::vector<int>::}, or nothing for a scope that is no namespace or class. */
    static String qualifier(@Nullable DebugNode scope) {
        boolean qualifies = scope != null
                && (scope.kind() == LLVM.LLVMDINamespaceMetadataKind
                        || scope.kind() == LLVM.LLVMDICompositeTypeMetadataKind);
        String name = scope != null && qualifies ? scope.qualifiedName() : "";
        return name.isEmpty() ? "" : name + "::";
    }
}

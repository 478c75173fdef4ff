package convoy.common.llvm;

import static java.util.Objects.requireNonNull;

import convoy.common.debug.Declarations;
import convoy.common.llvm.ir.IrDebugInfo;
import convoy.common.llvm.ir.IrValue;
import convoy.common.program.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueMetadataEntry;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/** Copies the source's variables out of a module's debug information, once its functions have been read. */
final class DebugVariables {
    // Operands: of a variable, of a subprogram and of a compile unit.
    private static final int TYPE = 3;
    private static final int RETAINED = 7;
    private static final int GLOBALS = 6;

    private static final String UNITS = "llvm.dbg.cu";
    private static final String PLAIN = "!DIExpression()";
    private static final String INDIRECT = "!DIExpression(DW_OP_deref)";
    private static final Pattern CONSTANT =
            Pattern.compile("!DIExpression\\(DW_OP_constu, (\\d+), DW_OP_stack_value\\)");

    private final LlvmModule module;
    private final LLVMContextRef context;
    private final IrReaderInstructions reader;
    private final DebugTypes types = new DebugTypes();
    private final List<Declarations.Local> locals = new ArrayList<>();
    private final Map<Long, Integer> localNumbers = new HashMap<>();
    private final Map<Long, String> expressions = new HashMap<>();

    DebugVariables(LlvmModule module, IrReaderInstructions reader) {
        this.module = module;
        this.context = module.context().ref();
        this.reader = reader;
    }

    IrDebugInfo read() {
        Map<String, List<IrDebugInfo.Home>> homes = homes();
        // Variables that the optimizer removed still hide others of their name.
        for (DebugNode function : reader.lines.scopes.functions()) {
            function.list(RETAINED).stream()
                    .filter(node -> node.kind() == LLVM.LLVMDILocalVariableMetadataKind)
                    .forEach(this::local);
        }
        List<Declarations.Global> globals = globals();
        return new IrDebugInfo(new Declarations(types.all(), reader.lines.scopes.all(), locals, globals), homes);
    }

    private Map<String, List<IrDebugInfo.Home>> homes() {
        // The C API cannot look into debug records, but it can have them turned into calls for a while.
        int format = LLVM.LLVMIsNewDbgInfoFormat(module.ref());
        LLVM.LLVMSetIsNewDbgInfoFormat(module.ref(), 0);
        Map<String, List<IrDebugInfo.Home>> homes = new HashMap<>();
        for (LLVMValueRef function : IrWalk.definedFunctions(module)) {
            DebugNode subprogram = DebugNode.of(context, LLVM.LLVMGetSubprogram(function));
            if (subprogram != null && LLVM.LLVMGetLinkage(function) != LLVM.LLVMAvailableExternallyLinkage) {
                boolean optimized =
                        subprogram.fields().getOrDefault("spFlags", "").contains("DISPFlagOptimized");
                List<IrDebugInfo.Home> found = localsOf(function, optimized);
                if (!optimized) {
                    homes.put(IrReaderValues.name(function), found);
                }
            }
        }
        LLVM.LLVMSetIsNewDbgInfoFormat(module.ref(), format);
        return homes;
    }

    private List<IrDebugInfo.Home> localsOf(LLVMValueRef function, boolean optimized) {
        List<IrDebugInfo.Home> homes = new ArrayList<>();
        for (LLVMBasicBlockRef block : IrWalk.blocks(function)) {
            for (LLVMValueRef instruction : IrWalk.instructions(block)) {
                if (LLVM.LLVMIsADbgVariableIntrinsic(instruction) != null) {
                    int local = local(argument(instruction, 1));
                    if (!optimized && LLVM.LLVMIsADbgDeclareInst(instruction) != null) {
                        addHome(instruction, local, homes);
                    }
                }
            }
        }
        return homes;
    }

    private void addHome(LLVMValueRef declaration, int local, List<IrDebugInfo.Home> homes) {
        String expression = expression(argument(declaration, 2));
        if (argument(declaration, 0).kind() == LLVM.LLVMLocalAsMetadataMetadataKind
                && (expression.equals(PLAIN) || expression.equals(INDIRECT))) {
            IrValue address = reader.value(
                    MetadataNodes.operands(LLVM.LLVMGetOperand(declaration, 0)).get(0));
            Move.SourceLine line = reader.lines.of(declaration);
            homes.add(new IrDebugInfo.Home(
                    local, line == null ? null : line.inlinedAt(), address, expression.equals(INDIRECT)));
        }
    }

    private DebugNode argument(LLVMValueRef call, int index) {
        return new DebugNode(context, LLVM.LLVMValueAsMetadata(LLVM.LLVMGetOperand(call, index)));
    }

    /** Printing a node that an instruction uses takes time in proportion to the module, so each is printed once. */
    private String expression(DebugNode node) {
        return expressions.computeIfAbsent(node.id(), unused -> node.printed());
    }

    private int local(DebugNode variable) {
        return localNumbers.computeIfAbsent(variable.id(), unused -> {
            locals.add(new Declarations.Local(
                    variable.text(DebugNode.VARIABLE_NAME),
                    types.number(variable.operand(TYPE)),
                    reader.lines.scopes.number(requireNonNull(variable.operand(0))),
                    LLVM.LLVMDIVariableGetLine(variable.ref())));
            return locals.size() - 1;
        });
    }

    private List<Declarations.Global> globals() {
        Map<Long, String> symbols = symbols();
        Map<Long, Declarations.Global> globals = new LinkedHashMap<>();
        for (DebugNode unit : units()) {
            for (DebugNode described : unit.list(GLOBALS)) {
                DebugNode variable = requireNonNull(described.operand(0));
                // String literals have no name.
                if (!variable.text(DebugNode.VARIABLE_NAME).isEmpty()) {
                    globals.putIfAbsent(
                            variable.id(),
                            global(variable, unit, symbols.getOrDefault(variable.id(), ""), constant(described)));
                }
            }
        }
        return List.copyOf(globals.values());
    }

    private Declarations.Global global(DebugNode variable, DebugNode unit, String symbol, @Nullable Long constant) {
        DebugNode scope = variable.operand(0);
        boolean inFunction = scope != null && scope.subprogram().kind() == LLVM.LLVMDISubprogramMetadataKind;
        // The declaration of a static data member names its class.
        DebugNode member = variable.operand(DebugNode.STATIC_MEMBER);
        return new Declarations.Global(
                DebugNode.qualifier(member == null ? scope : member.parent()) + variable.text(DebugNode.VARIABLE_NAME),
                types.number(variable.operand(TYPE)),
                unit.file(),
                scope != null && inFunction ? scope.subprogram().qualifiedName() : "",
                LLVM.LLVMDIVariableGetLine(variable.ref()),
                "false".equals(variable.fields().get("isLocal")),
                symbol,
                constant);
    }

    private @Nullable Long constant(DebugNode described) {
        DebugNode expression = described.operand(1);
        Matcher constant = CONSTANT.matcher(expression == null ? "" : expression(expression));
        return constant.matches() ? Long.parseUnsignedLong(constant.group(1)) : null;
    }

    /** By variable, the datum that holds it. One that was split or shrunk has an expression that says how, and none. */
    private Map<Long, String> symbols() {
        Map<Long, String> symbols = new HashMap<>();
        int kind = module.context().metadataKind("dbg");
        LLVMModuleRef source = module.ref();
        for (LLVMValueRef each = LLVM.LLVMGetFirstGlobal(source); each != null; each = LLVM.LLVMGetNextGlobal(each)) {
            try (SizeTPointer count = new SizeTPointer(1)) {
                LLVMValueMetadataEntry entries = LLVM.LLVMGlobalCopyAllMetadata(each, count);
                for (int i = 0; i < count.get(); i++) {
                    if (LLVM.LLVMValueMetadataEntriesGetKind(entries, i) == kind) {
                        LLVMMetadataRef described = LLVM.LLVMValueMetadataEntriesGetMetadata(entries, i);
                        DebugNode expression = new DebugNode(context, described).operand(1);
                        if (expression == null || expression(expression).equals(PLAIN)) {
                            symbols.put(
                                    LLVM.LLVMDIGlobalVariableExpressionGetVariable(described)
                                            .address(),
                                    IrReaderValues.name(each));
                        }
                    }
                }
                LLVM.LLVMDisposeValueMetadataEntries(entries);
            }
        }
        return symbols;
    }

    private List<DebugNode> units() {
        int count = LLVM.LLVMGetNamedMetadataNumOperands(module.ref(), UNITS);
        List<DebugNode> units = new ArrayList<>();
        try (PointerPointer<LLVMValueRef> buffer = new PointerPointer<>(count)) {
            LLVM.LLVMGetNamedMetadataOperands(module.ref(), UNITS, buffer);
            for (int i = 0; i < count; i++) {
                units.add(new DebugNode(context, LLVM.LLVMValueAsMetadata(new LLVMValueRef(buffer.get(i)))));
            }
        }
        return units;
    }
}

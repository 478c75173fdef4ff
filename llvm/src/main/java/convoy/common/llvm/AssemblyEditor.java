package convoy.common.llvm;

import convoy.common.program.LocalNames;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/** Reads and rewrites the file-scope and inline assembly that a module has when this is made. */
public final class AssemblyEditor {
    /** In a TTA's syntax, a name without dots that is moved somewhere or put in a long immediate. */
    private static final Pattern TTA_ADDRESS =
            Pattern.compile("(?<![\\w.$:])[A-Za-z_]\\w*+(?=\\s*+(?:[+-]\\s*+\\d++\\s*+)?(?:->|]))");

    private final LlvmModule module;
    private final Globals globals;
    private final List<Statement> statements = new ArrayList<>();

    private record Statement(LLVMValueRef call, String function) {
        LLVMValueRef assembly() {
            return LLVM.LLVMGetCalledValue(call);
        }

        AssemblyText text() {
            return new AssemblyText(function, read(length -> LLVM.LLVMGetInlineAsmAsmString(assembly(), length)));
        }

        String constraints() {
            return read(length -> LLVM.LLVMGetInlineAsmConstraintString(assembly(), length));
        }
    }

    public AssemblyEditor(LlvmModule module) {
        this.module = module;
        this.globals = new Globals(module.ref());
        for (LLVMValueRef function : globals.functions()) {
            for (LLVMValueRef call : Globals.calls(function)) {
                if (LLVM.LLVMIsAInlineAsm(LLVM.LLVMGetCalledValue(call)) != null) {
                    statements.add(new Statement(call, globals.name(function)));
                }
            }
        }
    }

    public static String fileScope(LlvmModule module) {
        return read(length -> LLVM.LLVMGetModuleInlineAsm(module.ref(), length));
    }

    static void setFileScope(LlvmModule module, String assembly) {
        try (BytePointer text = bytes(assembly)) {
            LLVM.LLVMSetModuleInlineAsm2(module.ref(), text, assembly.length());
        }
    }

    public List<AssemblyText> texts() {
        List<AssemblyText> texts = new ArrayList<>();
        String fileScope = fileScope(module);
        if (!fileScope.isBlank()) {
            texts.add(new AssemblyText(ModuleSplitter.FILE_SCOPE_ASSEMBLY, fileScope));
        }
        statements.forEach(statement -> texts.add(statement.text()));
        return texts;
    }

    /** Says why a service must not assemble the module, if there is a reason. */
    public Optional<String> reasonToRefuse() {
        for (AssemblyText text : texts()) {
            Optional<String> directive = text.unsafeDirective();
            if (directive.isPresent()) {
                return directive.map(found -> refusal(
                        text.isFileScope()
                                ? "file-scope assembly"
                                : "assembly in function " + LocalNames.unqualified(text.owner()),
                        found));
            }
        }
        return statements.isEmpty()
                ? Optional.empty()
                : globals.all().stream()
                        .flatMap(value -> AssemblyText.unsafeDirectiveFrom(globals.name(value)).stream())
                        .findFirst()
                        .map(found -> refusal("the name of a symbol", found));
    }

    private static String refusal(String place, String directive) {
        return place + " uses " + directive
                + ", which a cluster refuses because it could reach a service's files; compile without --cluster";
    }

    public void renameSymbols(Map<String, String> names) {
        setFileScope(module, new AssemblyText("", fileScope(module)).withSymbolsRenamed(names));
        for (Statement statement : statements) {
            LLVMValueRef renamed = like(
                    statement,
                    LLVM.LLVMGetInlineAsmFunctionType(statement.assembly()),
                    statement.text().withSymbolsRenamed(names),
                    statement.constraints());
            LLVM.LLVMSetOperand(statement.call(), LLVM.LLVMGetNumOperands(statement.call()) - 1, renamed);
        }
    }

    /** Turns each statement that has this text and no operands into a call of the function. */
    public void replaceByCall(String text, String function) {
        for (Statement statement : List.copyOf(statements)) {
            LLVMValueRef call = statement.call();
            if (statement.text().text().strip().equals(text)
                    && LLVM.LLVMIsACallInst(call) != null
                    && LLVM.LLVMGetNumArgOperands(call) == 0
                    && LLVM.LLVMGetTypeKind(LLVM.LLVMTypeOf(call)) == LLVM.LLVMVoidTypeKind) {
                LLVMValueRef callee = globals.find(function);
                if (callee == null) {
                    callee = LLVM.LLVMAddFunction(module.ref(), function, LLVM.LLVMGetCalledFunctionType(call));
                }
                LLVM.LLVMSetOperand(call, 0, callee);
                statements.remove(statement);
            }
        }
    }

    /** Gives a call of inline assembly the constraints that the function makes of its present ones. */
    static void changeConstraints(LLVMValueRef call, UnaryOperator<String> change) {
        Statement statement = new Statement(call, "");
        LLVMValueRef changed = like(
                statement,
                LLVM.LLVMGetCalledFunctionType(call),
                statement.text().text(),
                change.apply(statement.constraints()));
        LLVM.LLVMSetOperand(call, LLVM.LLVMGetNumOperands(call) - 1, changed);
    }

    /**
     * Makes each symbol that inline TTA assembly names an operand of its statement. That is a use like any other, which
     * survives renaming, optimization and splitting. Leaves this editor without inline statements.
     */
    public void passTtaSymbolsAsOperands() {
        for (Statement statement : statements) {
            if (LLVM.LLVMIsACallInst(statement.call()) != null
                    && !statement.constraints().contains("*")) {
                passSymbols(statement);
            }
        }
        statements.clear();
    }

    private void passSymbols(Statement statement) {
        List<String> constraints =
                new ArrayList<>(List.of(statement.constraints().split(",", -1)));
        constraints.remove("");
        int first =
                (int) constraints.stream().filter(each -> !each.startsWith("~")).count();
        String original = statement.text().text();
        List<LLVMValueRef> addresses = new ArrayList<>();
        String text = TTA_ADDRESS.matcher(original).replaceAll(name -> {
            if (Pattern.compile("\\b" + name.group() + "\\s*:")
                    .matcher(original)
                    .find()) {
                return name.group();
            }
            addresses.add(findOrDeclare(name.group()));
            return "\\${" + (first + addresses.size() - 1) + "}";
        });
        if (addresses.isEmpty()) {
            return;
        }
        constraints.addAll(first, Collections.nCopies(addresses.size(), "i"));
        LLVMValueRef call = statement.call();
        LLVMValueRef[] operands = Stream.concat(
                        IntStream.range(0, LLVM.LLVMGetNumArgOperands(call))
                                .mapToObj(i -> LLVM.LLVMGetOperand(call, i)),
                        addresses.stream())
                .toArray(LLVMValueRef[]::new);
        LLVMTypeRef[] types = Stream.of(operands).map(LLVM::LLVMTypeOf).toArray(LLVMTypeRef[]::new);
        LLVMTypeRef signature =
                LLVM.LLVMFunctionType(LLVM.LLVMTypeOf(call), new PointerPointer<>(types), types.length, 0);
        LLVMBuilderRef builder =
                LLVM.LLVMCreateBuilderInContext(module.context().ref());
        LLVM.LLVMPositionBuilderBefore(builder, call);
        LLVMValueRef assembly = like(statement, signature, text, String.join(",", constraints));
        LLVM.LLVMReplaceAllUsesWith(
                call,
                LLVM.LLVMBuildCall2(builder, signature, assembly, new PointerPointer<>(operands), operands.length, ""));
        LLVM.LLVMInstructionEraseFromParent(call);
        LLVM.LLVMDisposeBuilder(builder);
    }

    /** Linking replaces the declaration by a function or a variable of any type. */
    private LLVMValueRef findOrDeclare(String name) {
        LLVMValueRef symbol = globals.find(name);
        return symbol != null
                ? symbol
                : LLVM.LLVMAddGlobal(
                        module.ref(),
                        LLVM.LLVMInt8TypeInContext(module.context().ref()),
                        name);
    }

    private static LLVMValueRef like(Statement statement, LLVMTypeRef signature, String text, String constraints) {
        LLVMValueRef model = statement.assembly();
        try (BytePointer textBytes = bytes(text);
                BytePointer constraintBytes = bytes(constraints)) {
            return LLVM.LLVMGetInlineAsm(
                    signature,
                    textBytes,
                    text.length(),
                    constraintBytes,
                    constraints.length(),
                    LLVM.LLVMGetInlineAsmHasSideEffects(model),
                    LLVM.LLVMGetInlineAsmNeedsAlignedStack(model),
                    LLVM.LLVMGetInlineAsmDialect(model),
                    LLVM.LLVMGetInlineAsmCanUnwind(model));
        }
    }

    /** Assembly may hold any bytes, so it has one character for each. */
    private static String read(Function<SizeTPointer, BytePointer> getter) {
        try (SizeTPointer length = new SizeTPointer(1)) {
            BytePointer start = getter.apply(length);
            return length.get() == 0
                    ? ""
                    : new String(NativeText.bytes(start, length.get()), StandardCharsets.ISO_8859_1);
        }
    }

    private static BytePointer bytes(String assembly) {
        return new BytePointer(assembly, StandardCharsets.ISO_8859_1);
    }
}

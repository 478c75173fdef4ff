package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMUseRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/**
 * Does for a machine's registers what Clang does only for those that it knows: where a variable that is tied to one is
 * an operand of inline assembly, the constraint becomes the register's name in braces. The variables are known by an
 * annotation, so that it is Clang which resolves the scopes.
 */
public final class RegisterVariables {
    /** The start of such a variable's annotation. The register's name follows. */
    public static final String ANNOTATION = "convoy.register=";

    /** By the variable's address. */
    private final Map<LLVMValueRef, String> registers = new HashMap<>();

    private RegisterVariables() {}

    /** Needs the module as Clang left it, with every variable still in memory. Removes the annotations. */
    public static void constrainOperands(LlvmModule module) {
        RegisterVariables variables = new RegisterVariables();
        for (LLVMValueRef function : new Globals(module.ref()).functions()) {
            if (LLVMGetIntrinsicID(function) != 0
                    && LLVMGetValueName(function).getString().startsWith("llvm.var.annotation")) {
                users(function).forEach(variables::takeAnnotation);
            }
        }
        if (!variables.registers.isEmpty()) {
            IrWalk.definedFunctions(module).stream()
                    .flatMap(function -> Globals.calls(function).stream())
                    .filter(call -> LLVMIsAInlineAsm(LLVMGetCalledValue(call)) != null)
                    .forEach(call -> AssemblyEditor.changeConstraints(call, old -> variables.constraints(call, old)));
        }
    }

    private void takeAnnotation(LLVMValueRef call) {
        LLVMValueRef variable = LLVMIsAGlobalVariable(LLVMGetOperand(call, 1));
        LLVMValueRef string = variable == null ? null : LLVMGetInitializer(variable);
        if (string == null || LLVMIsAConstantDataArray(string) == null || LLVMIsConstantString(string) == 0) {
            return;
        }
        try (SizeTPointer length = new SizeTPointer(1)) {
            String text = NativeText.read(LLVMGetAsString(string, length), length.get() - 1);
            if (text.startsWith(ANNOTATION)) {
                registers.put(LLVMGetOperand(call, 0), text.substring(ANNOTATION.length()));
                LLVMInstructionEraseFromParent(call);
            }
        }
    }

    private String constraints(LLVMValueRef call, String old) {
        String[] constraints = old.split(",", -1);
        int result = 0;
        int argument = 0;
        for (int i = 0; i < constraints.length; i++) {
            String constraint = constraints[i];
            if (constraint.isEmpty() || constraint.startsWith("~") || constraint.startsWith("!")) {
                continue;
            }
            boolean returned = constraint.startsWith("=") && !constraint.contains("*");
            String register = returned ? destination(call, result++) : source(LLVMGetOperand(call, argument++));
            // An input that is tied to an output follows it.
            if (register != null && constraint.contains("r")) {
                constraints[i] = constraint.replaceAll("[^=&]", "") + "{" + register + "}";
            }
        }
        return String.join(",", constraints);
    }

    private @Nullable String source(LLVMValueRef operand) {
        return LLVMIsALoadInst(operand) != null ? registers.get(LLVMGetOperand(operand, 0)) : null;
    }

    private @Nullable String destination(LLVMValueRef value, int result) {
        for (LLVMValueRef user : users(value)) {
            if (LLVMIsAStoreInst(user) != null) {
                return registers.get(LLVMGetOperand(user, 1));
            }
            if (LLVMIsACastInst(user) != null
                    || (LLVMIsAExtractValueInst(user) != null
                            && LLVMGetIndices(user).get() == result)) {
                return destination(user, 0);
            }
        }
        return null;
    }

    private static List<LLVMValueRef> users(LLVMValueRef value) {
        List<LLVMValueRef> users = new ArrayList<>();
        for (LLVMUseRef use = LLVMGetFirstUse(value); use != null; use = LLVMGetNextUse(use)) {
            users.add(LLVMGetUser(use));
        }
        return users;
    }
}

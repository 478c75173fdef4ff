package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import convoy.common.llvm.ir.IrFunction;
import convoy.common.llvm.ir.IrModule;
import convoy.common.program.ObjectFile;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Copies a module into {@link IrModule}. */
public final class IrReader {
    private IrReader() {}

    public static IrModule read(LlvmModule module) {
        LLVMModuleRef source = module.ref();
        IrReaderTypes types = new IrReaderTypes(source);
        IrReaderInstructions reader = new IrReaderInstructions(source, types);
        List<IrFunction> functions = new ArrayList<>();
        for (LLVMValueRef each = LLVMGetFirstFunction(source); each != null; each = LLVMGetNextFunction(each)) {
            if (isDefinedHere(each)) {
                functions.add(reader.function(each, binding(each)));
            }
        }
        List<IrModule.Variable> variables = new ArrayList<>();
        for (LLVMValueRef each = LLVMGetFirstGlobal(source); each != null; each = LLVMGetNextGlobal(each)) {
            String name = IrReaderValues.name(each);
            if (isDefinedHere(each) && !name.startsWith("llvm.")) {
                variables.add(new IrModule.Variable(
                        name,
                        binding(each),
                        LLVMGetPointerAddressSpace(LLVMTypeOf(each)),
                        types.alignmentOfGlobal(each),
                        reader.value(LLVMGetInitializer(each))));
            }
        }
        List<IrModule.Alias> aliases = new ArrayList<>();
        for (LLVMValueRef each = LLVMGetFirstGlobalAlias(source); each != null; each = LLVMGetNextGlobalAlias(each)) {
            aliases.add(new IrModule.Alias(
                    IrReaderValues.name(each), binding(each), reader.value(LLVMAliasGetAliasee(each))));
        }
        String assembly = IrReaderValues.text(length -> LLVMGetModuleInlineAsm(source, length));
        return new IrModule(
                functions,
                variables,
                aliases,
                assembly,
                module.hasDebugInformation() ? new DebugVariables(module, reader).read() : null);
    }

    private static boolean isDefinedHere(LLVMValueRef global) {
        return LLVMIsDeclaration(global) == 0 && LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage;
    }

    private static ObjectFile.Binding binding(LLVMValueRef global) {
        int linkage = LLVMGetLinkage(global);
        if (linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage) {
            return ObjectFile.Binding.LOCAL;
        }
        return linkage == LLVMExternalLinkage ? ObjectFile.Binding.GLOBAL : ObjectFile.Binding.WEAK;
    }
}

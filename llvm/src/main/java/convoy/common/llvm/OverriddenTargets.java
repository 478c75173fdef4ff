package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import convoy.common.ConvoyException;
import java.util.List;
import java.util.function.Predicate;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Keeps an alias with the weak definition that it names when another file overrides that. An object file's alias is a second
 * name for an address, but LLVM's linker would have it follow the name to the override.
 */
public final class OverriddenTargets {
    private OverriddenTargets() {}

    /** Makes each such definition local under its name and the suffix. Its other users go to the override. */
    public static void keep(LlvmModule module, Predicate<String> overridden, String suffix) {
        Globals globals = new Globals(module.ref());
        List<LLVMValueRef> aliases = globals.aliases().stream()
                .filter(alias -> LLVMIsAGlobalAlias(alias) != null)
                .toList();
        for (LLVMValueRef alias : aliases) {
            LLVMValueRef target = LLVMAliasGetAliasee(alias);
            if (LLVMIsAGlobalValue(target) == null
                    || LLVMGetLinkage(target) != LLVMWeakAnyLinkage
                    || !overridden.test(globals.name(target))) {
                continue;
            }
            String name = globals.name(target);
            if (hasLabelAddresses(target)) {
                throw new ConvoyException(
                        module.name() + ": the weak function '" + name + "' has an alias, is overridden and"
                                + " takes the address of a label, which is not supported; make it static, with a weak alias");
            }
            List<LLVMValueRef> staying = aliases.stream()
                    .filter(each -> LLVMAliasGetAliasee(each).equals(target))
                    .toList();
            ModuleEditor.replaceByDeclaration(module.ref(), globals, target);
            Globals.rename(target, name + suffix);
            LLVMSetLinkage(target, LLVMInternalLinkage);
            staying.forEach(each -> LLVMAliasSetAliasee(each, target));
        }
    }

    private static boolean hasLabelAddresses(LLVMValueRef value) {
        for (var use = LLVMGetFirstUse(value); use != null; use = LLVMGetNextUse(use)) {
            if (LLVMIsABlockAddress(LLVMGetUser(use)) != null) {
                return true;
            }
        }
        return false;
    }
}

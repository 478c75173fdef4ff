package convoy.coordinator.partition;

import convoy.common.ContentKey;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;
import convoy.common.llvm.Symbol;
import convoy.coordinator.link.Names;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes the local symbols that several native objects share hidden, under names that no other output of Convoy's has. */
final class Promotion {
    private static final int SUFFIX_DIGITS = 16;

    private Promotion() {}

    static List<Plan> apply(LlvmModule module, List<Symbol> symbols, List<Plan> plans) {
        Set<String> locals = new HashSet<>(Symbol.names(symbols, Symbol.Linkage.LOCAL));
        String suffix = ".convoy." + identity(module, symbols).hex().substring(0, SUFFIX_DIGITS);
        ModuleEditor editor = new ModuleEditor(module);
        Map<String, String> names = new HashMap<>();
        for (Plan plan : plans) {
            for (String name : plan.exported()) {
                if (locals.contains(name)) {
                    editor.promote(name, name + suffix);
                    names.put(name, name + suffix);
                }
            }
        }
        return plans.stream().map(plan -> plan.renamed(names)).toList();
    }

    /**
     * Two outputs that define the same strong symbol cannot be linked together anyway, so one such name tells this one
     * from all that can, and few edits change it. Without any, the content has to.
     */
    private static ContentKey identity(LlvmModule module, List<Symbol> symbols) {
        List<String> strong = Symbol.names(symbols, Symbol.Linkage.STRONG);
        if (strong.isEmpty()) {
            return ContentKey.of(module.toBitcode());
        }
        return ContentKey.ofText(strong.contains(Names.MAIN) ? Names.MAIN : Collections.min(strong));
    }
}

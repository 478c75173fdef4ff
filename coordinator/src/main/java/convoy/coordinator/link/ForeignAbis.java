package convoy.coordinator.link;

import convoy.common.ConvoyException;
import convoy.common.frontend.Abi;
import convoy.common.llvm.AbiFootprint;
import convoy.common.llvm.AbiFootprint.Signature;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;
import convoy.coordinator.library.RuntimeLibrary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Admits bitcode that was compiled for another processor, as long as the program has nothing on which the two C ABIs
 * disagree: the layout of a struct, the way a struct is passed, the width of a type, or {@code va_list}.
 */
final class ForeignAbis {
    /** One module's idea of a function. */
    private record View(Signature signature, String module, String target) {}

    private final Abi abi;
    private final RuntimeLibrary library;

    /** Our own modules are examined only once a foreign one has turned up, since most programs have none. */
    private final List<LlvmModule> admitted = new ArrayList<>();

    private final Map<String, View> views = new HashMap<>();

    /** For each foreign data layout, who brought it. */
    private final Map<String, String> layouts = new LinkedHashMap<>();

    private boolean anyForeign;

    ForeignAbis(Abi abi, RuntimeLibrary library) {
        this.abi = abi;
        this.library = library;
    }

    /** Takes a module that has been retargeted, with the triple and the data layout that it came with. */
    void admit(LlvmModule module, String triple, String dataLayout) {
        String target = triple.isEmpty() || abi.isFollowedBy(triple) ? "" : triple;
        if (!dataLayout.isEmpty() && !dataLayout.equals(abi.dataLayout()) && !layouts.containsKey(dataLayout)) {
            layouts.put(dataLayout, module.name());
            admitted.forEach(this::checkStructs);
        }
        checkStructs(module);
        if (!target.isEmpty()) {
            if (!anyForeign) {
                admitted.forEach(earlier -> checkSignatures(earlier, ""));
            }
            anyForeign = true;
            checkUnnamedArguments(module, target);
        }
        if (anyForeign) {
            checkSignatures(module, target);
        }
        admitted.add(module);
    }

    private void checkStructs(LlvmModule module) {
        layouts.forEach((layout, owner) -> new AbiFootprint(module)
                .structThatDiffersUnder(layout)
                .ifPresent(struct -> {
                    throw refusal(
                            owner,
                            "another data layout",
                            "it would lay out " + struct + " of " + module.name() + " differently");
                }));
    }

    private void checkUnnamedArguments(LlvmModule module, String target) {
        AbiFootprint footprint = new AbiFootprint(module);
        if (new ModuleEditor(module).declaresIntrinsic("llvm.va_start", "llvm.va_copy")) {
            throw refusal(module.name(), target, "it reads a va_list in that target's way");
        }
        Set<String> passable = abi.wideTypes() ? Set.of("i32", "i64", "double") : Set.of("i32");
        for (String type : footprint.unnamedArguments()) {
            if (!passable.contains(type)) {
                throw refusal(
                        module.name(),
                        target,
                        "it passes " + type + " to a variadic function, which " + abi.option() + " does not");
            }
        }
    }

    private void checkSignatures(LlvmModule module, String target) {
        new AbiFootprint(module).signatures().forEach((name, signature) -> {
            View view = new View(signature, module.name(), target);
            View earlier = views.putIfAbsent(name, view);
            if (earlier != null && !name.equals(Names.MAIN)) {
                compare(name, view, earlier);
            }
            if (!target.isEmpty() && !new ModuleEditor(module).defines(name)) {
                library.definer(name).ifPresent(member -> {
                    try (LlvmModule definer = LlvmModule.parse(member.name(), member.bitcode())) {
                        Signature own = new AbiFootprint(definer).signatures().getOrDefault(name, signature);
                        compare(name, view, new View(own, "the C library", ""));
                    }
                });
            }
        });
    }

    private static void compare(String function, View a, View b) {
        if (!a.target.equals(b.target) && !a.signature.agreesWith(b.signature)) {
            View foreign = a.target.isEmpty() ? b : a;
            View other = a.target.isEmpty() ? a : b;
            throw refusal(
                    foreign.module,
                    foreign.target,
                    "there " + function + " is " + foreign.signature + ", but in " + other.module + " it is "
                            + other.signature);
        }
    }

    private static ConvoyException refusal(String module, String target, String cause) {
        return new ConvoyException(module + " was compiled for " + target + ", whose C ABI is not the machine's: "
                + cause + "; compile its source with 'convoy cc -c'");
    }
}

package convoy.common.frontend;

import convoy.common.ConvoyException;
import convoy.common.job.Job;
import convoy.common.job.LinkOptions;
import convoy.common.job.NativeTarget;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;
import java.util.Comparator;
import java.util.List;

/** Decides whether bitcode of unknown origin fits a target. */
public final class TargetCheck {
    private TargetCheck() {}

    /** The ABI of a link: the one that was asked for, or else that of the first module which tells its own. */
    public static Abi abiOf(List<Job.Module> modules, Abi usual, LinkOptions options) {
        if (!options.abiFromObjects()) {
            return usual;
        }
        List<Abi> candidates = List.of(usual, usual.counterpart());
        return modules.stream()
                .sorted(Comparator.comparing(Job.Module::onDemand))
                .map(module -> LlvmModule.dataLayoutOf(module.name(), module.bitcode()))
                .flatMap(layout ->
                        candidates.stream().filter(abi -> abi.dataLayout().equals(layout)))
                .findFirst()
                .orElse(usual);
    }

    /** Gives the module the ABI's target, or throws if it was made for another byte order or other type sizes. */
    public static void adopt(LlvmModule module, Abi abi, String machineName) {
        ModuleEditor editor = new ModuleEditor(module);
        String given = editor.dataLayout();
        ModuleEditor.Layout layout = editor.layout();
        editor.retarget(abi.triple(), abi.dataLayout());
        if (given.isEmpty() || given.equals(abi.dataLayout())) {
            return;
        }
        if (layout.littleEndian() != abi.littleEndian()) {
            throw new ConvoyException(module.name() + " is " + order(layout.littleEndian()) + ", but the machine "
                    + machineName + " is " + order(abi.littleEndian()) + "; compile it again with -a " + machineName);
        }
        if (layout.pointerBits() != abi.wordBits()) {
            throw new ConvoyException(module.name() + " has " + layout.pointerBits() + "-bit pointers, but the machine "
                    + machineName + " has " + abi.wordBits() + "-bit ones; compile it again with -a " + machineName);
        }
        if (given.equals(abi.counterpart().dataLayout())) {
            throw new ConvoyException(module.name() + " was compiled with "
                    + abi.counterpart().option()
                    + ", but the rest of the program has " + abi.option() + "; compile it again with " + abi.option()
                    + ", or give " + abi.counterpart().option() + " to every step");
        }
    }

    /** Gives the module a native target's triple and layout, or throws if it was made for another processor. */
    public static void adopt(LlvmModule module, String triple, String dataLayout) {
        ModuleEditor editor = new ModuleEditor(module);
        String given = editor.triple();
        boolean sameProcessor =
                given.isEmpty() || NativeTarget.architectureOf(given).equals(NativeTarget.architectureOf(triple));
        if (!sameProcessor
                || !(editor.dataLayout().isEmpty() || editor.dataLayout().equals(dataLayout))) {
            throw new ConvoyException(module.name() + " was compiled for "
                    + (given.isEmpty() ? "another data layout" : given) + "; compile it again with --target " + triple);
        }
        editor.setTarget(triple, dataLayout);
    }

    private static String order(boolean littleEndian) {
        return littleEndian ? "little-endian" : "big-endian";
    }
}

package convoy.coordinator.link;

import convoy.common.ConvoyException;
import convoy.common.frontend.Abi;
import convoy.common.frontend.TargetCheck;
import convoy.common.job.NativeTarget;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.Trust;
import convoy.common.llvm.AssemblyEditor;
import convoy.common.llvm.AssemblyText;
import convoy.common.llvm.ExitStatus;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;
import convoy.common.llvm.Preoptimized;
import convoy.common.llvm.TargetMachine;
import convoy.coordinator.library.RuntimeLibrary;
import java.util.List;
import java.util.Optional;

/** Fits an input to the program's target, or throws. */
@FunctionalInterface
public interface Admission {
    /** Returns the module's assembly that may name symbols without the IR showing it. */
    List<AssemblyText> admit(LlvmModule module);

    static Admission forTta(Abi abi, String machineName, RuntimeLibrary library) {
        ForeignAbis foreign = new ForeignAbis(abi, library);
        return module -> {
            ModuleEditor editor = new ModuleEditor(module);
            String triple = editor.triple();
            String dataLayout = editor.dataLayout();
            TargetCheck.adopt(module, abi, machineName);
            foreign.admit(module, triple, dataLayout);
            AssemblyEditor assembly = new AssemblyEditor(module);
            // The pseudo-operations by which start-up code for oacc runs the constructors and destructors.
            assembly.replaceByCall(".call_global_ctors", Names.CONSTRUCT);
            assembly.replaceByCall(".call_global_dtors", Names.DESTRUCT);
            ExitStatus.storeBeforeCalls(module, Names.EXIT, "__exit_status");
            assembly.passTtaSymbolsAsOperands();
            return assembly.texts();
        };
    }

    /** Even writing bitcode has LLVM parse file-scope assembly, so a service has to refuse it this early. */
    static Admission forNative(NativeTarget target, Trust trust) {
        String triple;
        String dataLayout;
        try (TargetMachine machine = new TargetMachine(target, OptimizationLevel.O0)) {
            triple = machine.triple();
            dataLayout = machine.dataLayout();
        }
        return module -> {
            TargetCheck.adopt(module, triple, dataLayout);
            Preoptimized.mark(module);
            AssemblyEditor assembly = new AssemblyEditor(module);
            Optional<String> refusal = trust == Trust.OWN_JOBS ? Optional.empty() : assembly.reasonToRefuse();
            if (refusal.isPresent()) {
                throw new ConvoyException(module.name() + ": " + refusal.get());
            }
            return assembly.texts();
        };
    }
}

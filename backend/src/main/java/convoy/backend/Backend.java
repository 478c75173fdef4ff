package convoy.backend;

import static java.util.Objects.requireNonNull;

import convoy.backend.allocate.CallGraph;
import convoy.backend.emit.DebugWriter;
import convoy.backend.emit.FunctionCode;
import convoy.backend.emit.ObjectWriter;
import convoy.backend.emit.Probes;
import convoy.backend.flow.FunctionPlan;
import convoy.backend.lower.PlacedException;
import convoy.backend.mir.InstructionInfo;
import convoy.backend.mir.MirFunction;
import convoy.backend.plugin.Target;
import convoy.backend.select.SelectCustomOperations;
import convoy.backend.select.WideOperation;
import convoy.backend.text.PlanPrinter;
import convoy.backend.verify.ScheduleChecker;
import convoy.common.ConvoyException;
import convoy.common.CrashTrail;
import convoy.common.job.CodeModel;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.OptimizationLevel;
import convoy.common.llvm.DoublePromotions;
import convoy.common.llvm.FailurePoints;
import convoy.common.llvm.IrReader;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ObjcArc;
import convoy.common.llvm.ir.IrDetail;
import convoy.common.llvm.ir.IrFunction;
import convoy.common.llvm.ir.IrModule;
import convoy.common.llvm.ir.IrOpcode;
import convoy.common.llvm.ir.IrValue;
import convoy.common.measure.DataFlow;
import convoy.common.profile.ExecutionProfile;
import convoy.common.profile.ProbeMap;
import convoy.common.program.ObjectFile;
import convoy.common.program.Terminal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Compiles one partition. Optimizing and generating both recurse deeply, and want a large stack. */
public final class Backend {
    private Backend() {}

    /** Runs LLVM's optimization, in place. */
    public static void optimize(LlvmModule module, Plugin plugin, CodeOptions options) {
        ObjcArc.expandBundles(module);
        IrProfile.of(plugin.target()).optimize(module, options);
        ObjcArc.lower(module);
        FailurePoints.seal(module);
    }

    public static ObjectFile generate(
            LlvmModule module,
            Plugin plugin,
            CodeOptions options,
            CodeModel codeModel,
            Consumer<Diagnostic> diagnostics) {
        return generate(module, plugin, options, codeModel, diagnostics, PassListener.NONE);
    }

    public static ObjectFile generate(
            LlvmModule module,
            Plugin plugin,
            CodeOptions options,
            CodeModel codeModel,
            Consumer<Diagnostic> diagnostics,
            PassListener listener) {
        Target target = plugin.target();
        return generate(module, target, new ScheduleChecker(target), options, codeModel, diagnostics, listener);
    }

    static ObjectFile generate(
            LlvmModule module,
            Target target,
            ScheduleChecker checker,
            CodeOptions given,
            CodeModel codeModel,
            Consumer<Diagnostic> diagnostics,
            PassListener listener) {
        Passes.checkOptional(given.disabledPasses());
        // In training, the IR is optimized already. The backend's passes are what would hide its branches.
        CodeOptions options = given.training() ? given.withProfile(null).with(OptimizationLevel.O0) : given;
        boolean inSourceOrder = given.level() == OptimizationLevel.O0 && !given.training();
        ExecutionProfile profile = options.profile();
        if (profile != null) {
            ProfileUse.apply(module, profile, target, options, diagnostics);
        }
        IrModule source = IrReader.read(module);
        if (!source.assembly().isBlank()) {
            throw new ConvoyException(module.name() + ": file-scope assembly is not supported; put it in a function");
        }
        InstructionInfo machine = new InstructionInfo(target);
        warnOfPromotions(module, machine, diagnostics);
        SelectCustomOperations customOperations = new SelectCustomOperations(machine, codeModel);
        Map<MirFunction, Passes> prepared = new LinkedHashMap<>();
        for (IrFunction function : source.functions()) {
            Passes passes = new Passes(
                    machine,
                    customOperations,
                    options,
                    codeModel,
                    function.optimizeForSize() || function.calls() == 0,
                    listener);
            prepared.put(about("function " + function.name(), () -> passes.prepare(function, inSourceOrder)), passes);
        }
        List<FunctionPlan> plans = plan(prepared, source, target, options);
        FunctionScheduler scheduler = new FunctionScheduler(target, checker, options, plans, diagnostics);
        Map<String, FunctionCode> functions = new HashMap<>();
        ObjectWriter writer = new ObjectWriter(target, functions);

        DebugWriter debugInfo = new DebugWriter(source.debugInfo());
        List<ObjectFile.Datum> data = new ArrayList<>();
        Map<String, ProbeMap> probes = new HashMap<>();
        for (int i = 0; i < plans.size(); i++) {
            IrFunction function = source.functions().get(i);
            FunctionPlan plan = plans.get(i);
            List<PlanPrinter.Scheduled> chosen = new ArrayList<>();
            long start = System.nanoTime();
            FunctionCode code = about("function " + function.name(), () -> scheduler.write(plan, chosen::add));
            listener.after(
                    function.name(),
                    Passes.SCHEDULE,
                    System.nanoTime() - start,
                    () -> PlanPrinter.schedule(plan, chosen, code));
            functions.put(function.name(), code);
            debugInfo.add(function, plan, code);
            probes.put(function.name(), Probes.map(function, plan, code));
            code.jumpTables().forEach(table -> data.add(writer.jumpTable(function.name(), table)));
        }
        source.variables()
                .forEach(variable -> data.add(about("variable " + variable.name(), () -> writer.variable(variable))));
        List<ObjectFile.Alias> aliases = source.aliases().stream()
                .map(alias -> about("alias " + alias.name(), () -> writer.alias(alias)))
                .toList();
        return new ObjectFile(
                source.functions().stream()
                        .map(function -> writer.procedure(function, requireNonNull(probes.get(function.name()))))
                        .toList(),
                data,
                aliases,
                (Terminal.Register)
                        target.network().terminal(target.convention().stackPointer(), null),
                debugInfo.encode());
    }

    /** The data flow of the functions that ran in a profile, as the selection of custom operations sees it. */
    public static DataFlow survey(
            LlvmModule module, Plugin plugin, CodeOptions options, CodeModel codeModel, ExecutionProfile profile) {
        // The functions are to be those of a build without a profile.
        CodeOptions counted = options.withProfile(profile).withoutPasses(List.of(Passes.INLINE_HOT_CALLS));
        ProfileUse.apply(module, profile, plugin.target(), counted, unused -> {});
        InstructionInfo machine = new InstructionInfo(plugin.target());
        SelectCustomOperations customOperations = new SelectCustomOperations(machine, codeModel);
        List<DataFlow> flows = new ArrayList<>();
        for (IrFunction function : IrReader.read(module).functions()) {
            if (function.calls() > 0) {
                Passes passes = new Passes(
                        machine, customOperations, counted, codeModel, function.optimizeForSize(), PassListener.NONE);
                flows.add(about("function " + function.name(), () -> passes.survey(function)));
            }
        }
        return DataFlow.join(flows);
    }

    /** Allocates callees before their callers, and returns the plans in the order of the source. */
    private static List<FunctionPlan> plan(
            Map<MirFunction, Passes> prepared, IrModule source, Target target, CodeOptions options) {
        Set<String> weak = new HashSet<>();
        Set<String> exposed = new HashSet<>();
        for (IrFunction function : source.functions()) {
            if (function.binding() == ObjectFile.Binding.WEAK
                    || !Passes.refines(options, Passes.ALLOCATE_ACROSS_CALLS)) {
                weak.add(function.name());
            }
            if (function.binding() != ObjectFile.Binding.LOCAL) {
                exposed.add(function.name());
            }
        }
        source.variables().forEach(variable -> collectSymbols(variable.initializer(), exposed));
        source.aliases().forEach(alias -> collectSymbols(alias.target(), exposed));
        CallGraph callGraph = new CallGraph(target.convention(), List.copyOf(prepared.keySet()), weak, exposed);
        Map<MirFunction, FunctionPlan> plans = new HashMap<>();
        for (MirFunction function : callGraph.bottomUp()) {
            Passes passes = requireNonNull(prepared.get(function));
            plans.put(function, about("function " + function.name, () -> passes.plan(function, callGraph)));
        }
        return prepared.keySet().stream().map(plans::get).toList();
    }

    private static void collectSymbols(IrValue constant, Set<String> names) {
        if (constant.opcode() == IrOpcode.GLOBAL) {
            names.add(constant.detail(IrDetail.Global.class).name());
        } else {
            constant.operands().forEach(operand -> collectSymbols(operand, names));
        }
    }

    /** A {@code float} would be quick on such a machine, and a {@code double} is emulated. */
    private static void warnOfPromotions(LlvmModule module, InstructionInfo machine, Consumer<Diagnostic> diagnostics) {
        boolean single = machine.named("addf") != null || machine.named("mulf") != null;
        boolean wide = machine.target.wordBits() == Double.SIZE
                ? machine.named("addd") != null
                : WideOperation.find(machine.target, "addd").isPresent();
        if (single && !wide) {
            DoublePromotions.inLoops(module)
                    .forEach(finding -> diagnostics.accept(Diagnostic.at(
                            finding.position(),
                            finding.severity(),
                            "this loop emulates double precision because of a literal or a promotion, although the machine"
                                    + " has a single-precision unit; write 0.1f for 0.1, and sinf for sin")));
        }
    }

    private static <T> T about(String subject, Supplier<T> work) {
        CrashTrail.enter(subject);
        try {
            return work.get();
        } catch (PlacedException e) {
            String text = "in " + subject + ": " + e.getMessage();
            throw new ConvoyException(
                    Diagnostic.at(e.position(), Diagnostic.Severity.ERROR, text).message(), e);
        } catch (ConvoyException e) {
            throw new ConvoyException("in " + subject + ": " + e.getMessage(), e);
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            throw new ConvoyException(Diagnostic.of("in " + subject, e).message(), e);
        }
    }
}

package convoy.coordinator;

import static java.util.Objects.requireNonNull;

import convoy.common.ConvoyException;
import convoy.common.frontend.Abi;
import convoy.common.frontend.TargetCheck;
import convoy.common.job.CodeModel;
import convoy.common.job.CodeOptions;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.OptimizationLevel;
import convoy.common.job.Progress;
import convoy.common.llvm.JumpTables;
import convoy.common.llvm.Symbol;
import convoy.common.machine.Machine;
import convoy.common.profile.ExecutionProfile;
import convoy.common.profile.Origin;
import convoy.common.program.LocalNames;
import convoy.common.program.tpef.TpefWriter;
import convoy.common.sim.Measure;
import convoy.coordinator.library.LibraryMember;
import convoy.coordinator.library.RuntimeLibrary;
import convoy.coordinator.link.LinkedProgram;
import convoy.coordinator.link.Linker;
import convoy.coordinator.link.Names;
import convoy.coordinator.partition.Helpers;
import convoy.coordinator.partition.Partitioner;
import convoy.coordinator.reassemble.LinkObject;
import convoy.coordinator.reassemble.Reassembly;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The steps of one job for a TTA. */
final class JobRun {
    private static final int MAX_UNDEFINED_REPORTED = 20;

    private final Job job;
    private final Machine machine;
    private final Compilations compilations;
    private final Helpers helpers;
    private final Progress progress;
    private final List<Diagnostic> diagnostics;
    private final CodeModels codeModels;

    /** What goes into the program, by object name: the partitions, then library members as they turn out needed. */
    private final Map<String, Compilations.Unit> linked = new LinkedHashMap<>();

    /** The library members that were started, some only because they are likely to be needed. */
    private final Map<String, Compilations.Unit> started = new HashMap<>();

    private final Map<String, LibraryMember> members = new HashMap<>();
    private final Stopwatch clock = new Stopwatch();

    /** Whether the library may have switch tables. It follows {@code main}. */
    private boolean jumpTables;

    JobRun(Job job, Compilations compilations, Helpers helpers, Progress progress, List<Diagnostic> diagnostics) {
        this.job = job;
        this.machine = job.machine().machine();
        this.compilations = compilations;
        this.helpers = helpers;
        this.progress = progress;
        this.diagnostics = diagnostics;
        this.codeModels = new CodeModels(machine);
    }

    JobResult run() throws InterruptedException {
        progress.report("link", 0, 0);
        Abi abi = TargetCheck.abiOf(
                job.modules(), Abi.of(machine, job.linkOptions().wideTypes()), job.linkOptions());
        LinkedProgram program = Linker.link(job, abi, RuntimeLibrary.of(abi), diagnostics::add);
        warnOfMissingFunctions(program);
        double link = clock.lap();
        CodeModel guess;
        try {
            guess = startCompiling(program);
        } finally {
            program.module().close();
        }
        int partitions = linked.size();
        double split = clock.lap() + helpers.cpuSeconds();

        Reassembly.Done done = reassemble(program, guess).orElse(null);
        Set<Diagnostic> messages = new LinkedHashSet<>(diagnostics);
        linked.values().forEach(unit -> messages.addAll(unit.diagnostics()));
        if (done == null) {
            return JobResult.failure(List.copyOf(messages));
        }
        messages.addAll(done.diagnostics());
        Measure measure = job.linkOptions().measure();
        if (measure != null) {
            measure.requireIn(done.program());
        }
        byte[] tpef = TpefWriter.write(done.program(), machine);

        List<Compilations.Unit> units = List.copyOf(linked.values());
        int cached = countCached(units.subList(0, partitions));
        int libraryCached = countCached(units) - cached;
        JobResult.Statistics statistics = new JobResult.Statistics(
                partitions,
                partitions - cached,
                cached,
                link,
                split,
                compilations.cpuSeconds(),
                clock.lap(),
                units.size() - partitions - libraryCached,
                libraryCached,
                compilations.criticalPath());
        return JobResult.ofProgram(tpef, List.copyOf(messages), statistics, done.map())
                .withRun(compilations.simulate(tpef).orElse(null));
    }

    /** The workers report functions that have changed. Only here is it known which are gone. */
    private void warnOfMissingFunctions(LinkedProgram program) {
        ExecutionProfile profile = job.codeOptions().profile();
        if (profile == null) {
            return;
        }
        Set<String> known = program.symbols().stream().map(Symbol::name).collect(Collectors.toSet());
        List<String> gone = profile.functions().stream()
                .flatMap(ExecutionProfile.Function::origins)
                .filter(origin -> !origin.inLibrary())
                .map(Origin::function)
                .filter(name -> !known.contains(name) && !program.units().containsKey(name))
                .distinct()
                .sorted()
                .toList();
        if (!gone.isEmpty()) {
            diagnostics.add(Diagnostic.warning(
                    "the profile is stale, or of another program: this one does not have " + LocalNames.listed(gone)));
        }
    }

    private CodeModel startCompiling(LinkedProgram program) throws InterruptedException {
        jumpTables = JumpTables.areAllowedIn(program.module(), Names.MAIN);
        List<LibraryMember> likely = program.likelyMembers();
        List<Symbol> symbols = new ArrayList<>(program.symbols());
        likely.forEach(member -> symbols.addAll(member.symbols()));
        CodeModel guess = codeModels.guess(symbols, job);
        Partitioner.split(
                program,
                job.linkOptions().partitions(),
                job.codeOptions(),
                helpers,
                partition -> linked.put("partition " + linked.size(), compilations.start(partition, guess)));
        likely.forEach(member -> start(member, guess));
        return guess;
    }

    /**
     * The user's options barely touch library code, so that programs share it in the cache. A pass that is switched off
     * is off here too, since the fault that is being looked for may be here.
     */
    private Compilations.Unit start(LibraryMember member, CodeModel codeModel) {
        OptimizationLevel level = member.isEmulation() ? OptimizationLevel.O3 : OptimizationLevel.O2;
        CodeOptions options = CodeOptions.of(
                        job.codeOptions().level() == OptimizationLevel.OS ? OptimizationLevel.OS : level)
                .withoutPasses(job.codeOptions().disabledPasses());
        members.put(member.name(), member);
        return started.computeIfAbsent(
                member.name(),
                name -> compilations.start(
                        "the library's " + name,
                        jumpTables ? member.bitcode() : JumpTables.forbidIn(name, member.bitcode()),
                        compilations.forPart(
                                options,
                                member.symbols().stream()
                                        .filter(Symbol::isDefined)
                                        .map(Symbol::name)
                                        .collect(Collectors.toSet())),
                        codeModel));
    }

    /** Adds library members until nothing is missing, and widens addresses until they fit. Empty if a task failed. */
    private Optional<Reassembly.Done> reassemble(LinkedProgram program, CodeModel guess) throws InterruptedException {
        while (true) {
            List<LinkObject> objects = awaitObjects();
            if (objects.size() < linked.size()) {
                return Optional.empty();
            }
            progress.report("reassemble", 0, 0);
            Reassembly reassembly = new Reassembly(
                    objects,
                    program.roots(),
                    program.library()::substitute,
                    machine,
                    job.machine().operations(),
                    job.linkOptions());
            reassembly.alignEvenly(program.evenFunctions());
            if (!reassembly.missing().isEmpty()) {
                addMembers(program, reassembly.missing(), guess);
                continue;
            }
            reassembly.markInlinable(program.inlinable());
            Reassembly.Outcome outcome = reassembly.layOut();
            if (outcome instanceof Reassembly.Outgrown outgrown) {
                outgrown.needed().forEach(this::widen);
            } else {
                return Optional.of((Reassembly.Done) outcome);
            }
        }
    }

    private List<LinkObject> awaitObjects() throws InterruptedException {
        List<LinkObject> objects = new ArrayList<>();
        for (Map.Entry<String, Compilations.Unit> entry : linked.entrySet()) {
            LibraryMember member = members.get(entry.getKey());
            Set<String> weak = member == null
                    ? Set.of()
                    : Set.copyOf(Symbol.names(member.symbols(), Symbol.Linkage.WEAK_UNDEFINED));
            entry.getValue()
                    .await()
                    .ifPresent(file -> objects.add(new LinkObject(entry.getKey(), file, member != null, weak)));
        }
        return objects;
    }

    private void addMembers(LinkedProgram program, Map<String, String> missing, CodeModel guess) {
        List<String> undefined = new ArrayList<>();
        missing.forEach((symbol, user) -> {
            Optional<LibraryMember> member = program.library().definer(symbol);
            if (member.isEmpty() || linked.containsKey(member.get().name())) {
                undefined.add(describeUndefined(symbol, user, program.users().get(symbol)));
            }
        });
        if (!undefined.isEmpty()) {
            throw new ConvoyException(
                    String.join("\n", undefined.subList(0, Math.min(undefined.size(), MAX_UNDEFINED_REPORTED))));
        }
        for (String symbol : missing.keySet()) {
            LibraryMember member = program.library().definer(symbol).orElseThrow();
            linked.put(member.name(), start(member, guess));
        }
        program.library().closure(missing.keySet()).forEach(member -> start(member, guess));
    }

    private static String describeUndefined(String symbol, String user, @Nullable String file) {
        String text = "undefined symbol '" + symbol + "'";
        if (user.isEmpty()) {
            return text + ", which was to be kept";
        }
        if (symbol.equals(Names.MAIN)) {
            return text + ": no input defines the function that the program starts with";
        }
        return (file == null ? "" : file + ": ") + text + ", needed by '" + LocalNames.unqualified(user) + "'";
    }

    private void widen(String object, CodeModel needed) {
        Compilations.Unit unit = requireNonNull(linked.get(object));
        CodeModel wider = codeModels.widen(unit.codeModel(), needed);
        if (wider.equals(unit.codeModel())) {
            throw new ConvoyException("the addresses in " + object + " do not fit the machine's immediates");
        }
        unit.recompile(wider);
    }

    private static int countCached(List<Compilations.Unit> units) {
        return (int) units.stream().filter(Compilations.Unit::cached).count();
    }
}

package convoy.ops.compile;

import convoy.common.ConvoyException;
import convoy.common.Threads;
import convoy.common.frontend.Clang;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.Progress;
import convoy.common.job.StepOutput;
import convoy.common.store.Cache;
import convoy.common.store.FileFaults;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns input files of every kind into bitcode, in parallel. */
public final class FrontEnd {
    private static final List<String> SOURCE_EXTENSIONS = List.of(".c", ".i");
    private static final List<String> BITCODE_EXTENSIONS = List.of(".ll", ".bc", ".o", ".obj");

    private final SourceCompiler sourceCompiler;
    private final Cache cache;
    private final ExecutorService threads;

    FrontEnd(SourceCompiler sourceCompiler, Cache cache, ExecutorService threads) {
        this.sourceCompiler = sourceCompiler;
        this.cache = cache;
        this.threads = threads;
    }

    /** {@code foreign} is the content of an input that is IR already. */
    private record Pending(String name, boolean onDemand, byte @Nullable [] foreign, FutureTask<StepOutput> output) {}

    /** Reports warnings in the order of the files, then throws all files' errors together. */
    public List<Job.Module> read(Sources sources, Consumer<Diagnostic> warnings, Progress progress)
            throws InterruptedException {
        List<Pending> pending = new ArrayList<>();
        List<Job.Module> modules = new ArrayList<>();
        List<String> errors = new ArrayList<>();
        SourceCompiler.Batch batch = sourceCompiler.batch(sources.clangFlags());
        try {
            for (Path file : sources.files()) {
                add(file, sources.clangFlags(), batch, pending);
            }
            for (String library : sources.libraries()) {
                Archives.find(library, sources.libraryDirectories()).ifPresent(file -> addArchive(file, pending));
            }
            batch.scan(threads);
            Vetting.prepare(
                    pending.stream()
                            .flatMap(input -> Stream.ofNullable(input.foreign()))
                            .toList(),
                    cache);
            pending.forEach(input -> threads.execute(input.output()));
            for (Pending input : pending) {
                progress.report("parse", modules.size() + errors.size(), pending.size());
                try {
                    StepOutput output = Threads.await(input.output());
                    output.diagnostics().forEach(warnings);
                    modules.add(new Job.Module(input.name(), output.content(), input.onDemand()));
                } catch (ConvoyException e) {
                    errors.add(e.getMessage());
                }
            }
        } finally {
            pending.forEach(input -> input.output().cancel(false));
        }
        if (!errors.isEmpty()) {
            throw new ConvoyException(String.join("\n", errors));
        }
        return modules;
    }

    /** Runs only the preprocessor; {@code action} is {@code -E}, {@code -M} or the like. */
    public byte[] preprocess(Path file, List<String> flags, String action, Consumer<Diagnostic> warnings)
            throws InterruptedException {
        StepOutput output = sourceCompiler.preprocess(file, flags, action);
        output.diagnostics().forEach(warnings);
        return output.content();
    }

    private void add(Path file, List<String> flags, SourceCompiler.Batch batch, List<Pending> pending) {
        String name = file.toString();
        if (name.endsWith(".a")) {
            addArchive(file, pending);
        } else if (BITCODE_EXTENSIONS.stream().anyMatch(name::endsWith)) {
            pending.add(foreign(name, false, FileFaults.read(file)));
        } else if (SOURCE_EXTENSIONS.stream().anyMatch(name::endsWith) || Clang.isCpp(name) || flags.contains("-x")) {
            pending.add(new Pending(name, false, null, batch.add(file)));
        } else {
            throw new ConvoyException(name + ": unknown kind of file; inputs end in .c, .cpp, .cc, .ll, .bc, .o or .a."
                    + " Name the language with -x, or give assembly to 'convoy asm'");
        }
    }

    private void addArchive(Path file, List<Pending> pending) {
        for (Job.Module member : Archives.members(file)) {
            pending.add(foreign(member.name(), true, member.bitcode()));
        }
    }

    private Pending foreign(String name, boolean onDemand, byte[] content) {
        return new Pending(
                name,
                onDemand,
                content,
                new FutureTask<>(() -> new StepOutput(Vetting.vet(name, content, cache), List.of())));
    }
}

package convoy.coordinator;

import convoy.common.job.CodeModel;
import convoy.common.job.Diagnostic;
import convoy.common.job.Job;
import convoy.common.job.JobResult;
import convoy.common.job.Progress;
import convoy.coordinator.link.Admission;
import convoy.coordinator.link.OpenLinker;
import convoy.coordinator.link.RuntimeNames;
import convoy.coordinator.partition.Helpers;
import convoy.coordinator.partition.Partitioner;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The steps of one job for a native target. There is no reassembly: the system's linker takes the objects. */
record NativeJobRun(
        Job job,
        Admission admission,
        Compilations compilations,
        Helpers helpers,
        Progress progress,
        List<Diagnostic> diagnostics) {
    JobResult run() throws InterruptedException {
        Stopwatch clock = new Stopwatch();
        progress.report("link", 0, 0);
        OpenLinker.Result program =
                OpenLinker.link(job.modules(), admission, job.linkOptions(), RuntimeNames.ofSystem(), diagnostics::add);
        double link = clock.lap();
        List<Compilations.Unit> units = new ArrayList<>();
        try {
            Partitioner.split(
                    program,
                    job.linkOptions().partitions(),
                    job.codeOptions(),
                    helpers,
                    partition -> units.add(compilations.start(partition, CodeModel.NONE)));
        } finally {
            program.module().close();
        }
        double split = clock.lap() + helpers.cpuSeconds();

        List<byte[]> objects = new ArrayList<>();
        Set<Diagnostic> messages = new LinkedHashSet<>(diagnostics);
        for (Compilations.Unit unit : units) {
            unit.awaitBytes().ifPresent(objects::add);
            messages.addAll(unit.diagnostics());
        }
        if (objects.size() < units.size()) {
            return JobResult.failure(List.copyOf(messages));
        }
        int cached = (int) units.stream().filter(Compilations.Unit::cached).count();
        var statistics = new JobResult.Statistics(
                units.size(),
                units.size() - cached,
                cached,
                link,
                split,
                compilations.cpuSeconds(),
                clock.lap(),
                0,
                0,
                compilations.criticalPath());
        return JobResult.ofObjects(objects, List.copyOf(messages), statistics);
    }
}

package convoy.ops.dashboard;

import convoy.cluster.kafka.Log;
import convoy.cluster.kafka.LogEntry;
import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.cluster.Problem;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Pool;
import convoy.common.cluster.message.TimelinePage;
import convoy.common.cluster.message.WorkerInfo;
import convoy.common.job.Diagnostic;
import convoy.common.job.JobResult;
import convoy.common.store.BlobRef;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A cluster as a test describes it. Its records reach the board encoded, as they would from Kafka. */
final class StagedCluster implements ClusterView {
    final long now = System.currentTimeMillis();
    final List<WorkerInfo> workers = new CopyOnWriteArrayList<>();
    final List<Problem> problems = new CopyOnWriteArrayList<>();
    volatile String problem = "";
    volatile boolean knowsJobs = true;

    /** While a test holds this lock, the service takes requests and answers none. */
    final Lock hang = new ReentrantLock();

    private final Board board = new Board();
    private final Map<BlobRef, Verdict> verdicts = new ConcurrentHashMap<>();
    private int jobs;

    void addWorker(String id, int slots) {
        workers.add(new WorkerInfo(id, new Pool(BuildId.current().hex(), 2048), slots));
    }

    JobRequest.Submit submit(String name, String submitter, int priority, long ageMillis) {
        JobId id = new JobId(0, ++jobs, ContentKey.ofText("job " + jobs).hex().substring(0, 16));
        JobRequest.Submit request = new JobRequest.Submit(
                id, name, submitter, priority, now - ageMillis, new BlobRef(ContentKey.of(), 0, ""));
        board.hearRequest(entry(id, request));
        return request;
    }

    void queue(JobRequest.Submit job) {
        write(job.id(), JobStatus.queued(job, ""));
    }

    void run(JobRequest.Submit job, int starts, int done, int total, Diagnostic... warnings) {
        write(
                job.id(),
                new JobStatus(
                        job,
                        JobStatus.Phase.RUNNING,
                        "compile",
                        done,
                        total,
                        "",
                        starts,
                        now,
                        List.of(warnings),
                        null));
    }

    void end(JobRequest.Submit job, JobStatus.Phase phase, long afterMillis, Diagnostic... diagnostics) {
        BlobRef result = new BlobRef(ContentKey.ofText(job.id().toString()), 1, "");
        verdicts.put(
                result, new Verdict(List.of(diagnostics), new JobResult.Statistics(4, 4, 0, 0.2, 0.1, 3.1, 0.1, 0, 0)));
        String note = Stream.of(diagnostics)
                .filter(Diagnostic::isError)
                .map(Diagnostic::message)
                .findFirst()
                .orElse("");
        write(
                job.id(),
                new JobStatus(job, phase, "", 0, 0, note, 1, job.submittedMillis() + afterMillis, List.of(), result));
    }

    /** Gives each start of a job one page. It links until the first of the turns, which count from its submission. */
    void timeline(
            JobRequest.Submit job,
            int start,
            long afterMillis,
            int hits,
            int misses,
            List<TimelinePage.Span> spans,
            long... turns) {
        write(
                new TimelinePage.Key(job.id(), start - 1),
                new TimelinePage(
                        start,
                        job.submittedMillis() + afterMillis,
                        hits,
                        misses,
                        spans,
                        IntStream.range(0, turns.length)
                                .mapToObj(i -> new TimelinePage.Turn(job.submittedMillis() + turns[i], i % 2 == 0))
                                .toList()));
    }

    /** The times count from the job's submission. */
    static TimelinePage.Span span(
            JobRequest.Submit job,
            String label,
            String worker,
            long from,
            long to,
            TimelinePage.Outcome outcome,
            String note) {
        return new TimelinePage.Span(
                label, worker, job.submittedMillis() + from, job.submittedMillis() + to, outcome, false, note);
    }

    void expire(JobRequest.Submit job) {
        board.hearState(new LogEntry(new Log("state", 0), 0, job.id().toString(), new byte[0]));
    }

    private void write(Object key, Object value) {
        board.hearState(entry(key, value));
    }

    private static LogEntry entry(Object key, Object value) {
        return new LogEntry(new Log("any", 0), 0, key.toString(), Messages.encode(value));
    }

    @Override
    public String name() {
        return "localhost:9092";
    }

    @Override
    public Board board() {
        hang.lock();
        try {
            return board;
        } finally {
            hang.unlock();
        }
    }

    @Override
    public boolean knowsJobs() {
        return knowsJobs;
    }

    @Override
    public Optional<List<WorkerInfo>> workers() {
        return Optional.of(workers);
    }

    @Override
    public String problem() {
        return problem;
    }

    @Override
    public List<Problem> problems() {
        return problems;
    }

    @Override
    public Optional<Verdict> verdict(BlobRef result) {
        return Optional.ofNullable(verdicts.get(result));
    }

    @Override
    public void close() {}
}

package convoy.cluster.kafka;

import convoy.common.cluster.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.errors.AuthorizationException;

/** What an {@link Inspection} found out about one subject. */
public final class Findings {
    @FunctionalInterface
    interface Check {
        void run() throws ExecutionException, InterruptedException;
    }

    private final String subject;
    private final List<Problem> problems = new ArrayList<>();
    private final List<String> unchecked = new ArrayList<>();

    Findings(String subject) {
        this.subject = subject;
    }

    public String subject() {
        return subject;
    }

    public List<Problem> problems() {
        return List.copyOf(problems);
    }

    /** What could not be looked at, and why. */
    public List<String> unchecked() {
        return List.copyOf(unchecked);
    }

    void add(Problem problem) {
        problems.add(problem);
    }

    /** Services and clients have few rights, so a question that Kafka refuses is not a problem. */
    void check(String what, Check check) throws InterruptedException {
        try {
            check.run();
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            unchecked.add(what + ", "
                    + (cause instanceof AuthorizationException
                            ? "which this user may not see"
                            : "since Kafka said: " + cause.getMessage()));
        }
    }
}

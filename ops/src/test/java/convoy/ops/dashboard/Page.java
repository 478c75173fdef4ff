package convoy.ops.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.testing.Browser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The dashboard's page in the one Chromium that all its tests share. Each test leaves it blank. */
public final class Page implements AfterTestExecutionCallback {
    private static Browser shared;

    private final Duration patience;

    public Page() {
        this(Duration.ofSeconds(90));
    }

    public Page(Duration patience) {
        this.patience = patience;
    }

    /** Skips the calling test without Chromium. */
    public static synchronized Browser browser() {
        if (shared == null) {
            try {
                shared = Browser.start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
            shared.resize(1440, 1000);
        }
        return shared;
    }

    /** Waits until the elements that match a selector have just these texts. */
    public void await(String selector, String... texts) {
        eventually(() -> assertThat(browser().texts(selector)).as(selector).containsExactly(texts));
    }

    public void awaitPart(String selector, String part) {
        eventually(() -> assertThat(browser().texts(selector)).as(selector).anyMatch(text -> text.contains(part)));
    }

    /** Waits until a JavaScript expression is true. */
    public void until(String expression) {
        eventually(() ->
                assertThat(browser().run("return " + expression)).as(expression).isEqualTo(true));
    }

    /** What the job's panel says under a heading such as "Waited". */
    public String fact(String name) {
        return String.valueOf(browser()
                .run(
                        "return [...document.querySelectorAll('dt')].find(dt => dt.textContent === arguments[0])?.nextSibling.textContent",
                        name));
    }

    private void eventually(ThrowingRunnable assertion) {
        try {
            Awaitility.await()
                    .atMost(patience)
                    .pollInterval(Duration.ofMillis(50))
                    .pollDelay(Duration.ZERO)
                    .pollInSameThread()
                    .untilAsserted(assertion);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError(
                    e.getMessage() + " The page warns: " + browser().texts(".banner"), e);
        }
    }

    @Override
    public void afterTestExecution(ExtensionContext context) {
        if (shared != null) {
            shared.open(URI.create("about:blank"));
            shared.errors();
        }
    }
}

package convoy.common.llvm;

import convoy.common.ConvoyException;
import convoy.common.Threads;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.LLVM.LLVMFatalErrorHandler;
import org.bytedeco.llvm.global.LLVM;

/**
 * LLVM's code generators end the process over some bad input, such as an intrinsic that the processor lacks. They call
 * a handler first, so the work runs on a thread of its own, which reports the error and then never returns to LLVM.
 */
public final class FatalErrors {
    private static final ThreadLocal<Consumer<String>> REPORT = new ThreadLocal<>();
    private static final Handler HANDLER;

    static {
        LlvmTools.loadLibrary();
        HANDLER = new Handler();
        LLVM.LLVMInstallFatalErrorHandler(HANDLER);
    }

    private FatalErrors() {}

    /** Throws a fatal error as a {@link ConvoyException}. Ignores interrupts, as LLVM does. */
    public static <T> T guard(String place, Supplier<T> work) {
        CompletableFuture<Future<T>> ended = new CompletableFuture<>();
        FutureTask<T> task = new FutureTask<>(work::get);
        var unused = Threads.start("llvm", () -> {
            REPORT.set(reason ->
                    ended.complete(CompletableFuture.failedFuture(new ConvoyException(place + ": " + reason))));
            task.run();
            return ended.complete(task);
        });
        try {
            return Threads.await(ended.join());
        } catch (InterruptedException e) {
            throw new AssertionError("the work has ended", e);
        }
    }

    private static final class Handler extends LLVMFatalErrorHandler {
        @Override
        public void call(BytePointer reason) {
            String text = reason.getString(StandardCharsets.UTF_8).strip();
            Consumer<String> report = REPORT.get();
            if (report == null) {
                System.err.println("LLVM ERROR: " + text);
                return;
            }
            report.accept(text);
            while (true) {
                LockSupport.park();
            }
        }
    }
}

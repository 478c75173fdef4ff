package convoy.ops.debug;

import convoy.common.ConvoyException;
import convoy.common.job.Diagnostic;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.eclipse.lsp4j.debug.services.IDebugProtocolClient;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.debug.DebugLauncher;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;

/** Carries the Debug Adapter Protocol over a pair of streams. */
public final class DebugServer {
    private DebugServer() {}

    /** Serves one editor, and returns when it has disconnected or its input has ended. */
    public static void serve(InputStream input, OutputStream output) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        DebugAdapter adapter = new DebugAdapter(() -> done.complete(true));
        // A daemon, since a read of standard input cannot be interrupted.
        ExecutorService reader = Executors.newSingleThreadExecutor(task -> {
            Thread thread = new Thread(task, "debug adapter");
            thread.setDaemon(true);
            return thread;
        });
        Launcher<IDebugProtocolClient> launcher = new DebugLauncher.Builder<IDebugProtocolClient>()
                .setLocalService(adapter)
                .setRemoteInterface(IDebugProtocolClient.class)
                .setInput(input)
                .setOutput(output)
                .setExecutorService(reader)
                .setExceptionHandler(DebugServer::refusal)
                .wrapMessages(next -> message -> {
                    next.consume(message);
                    if (message instanceof RequestMessage) {
                        adapter.answered();
                    }
                })
                .create();
        adapter.connect(launcher.getRemoteProxy());
        var unused = launcher.startListening();
        reader.execute(() -> {
            adapter.endSession();
            done.complete(true);
        });
        done.join();
        reader.shutdown();
    }

    private static ResponseError refusal(Throwable thrown) {
        Throwable cause = thrown;
        while (cause.getCause() != null && !(cause instanceof ConvoyException)) {
            cause = cause.getCause();
        }
        String message = cause instanceof UnsupportedOperationException || cause instanceof ResponseErrorException
                ? "convoy debug does not support this request"
                : Diagnostic.of("convoy debug", cause).message();
        return new ResponseError(ResponseErrorCode.RequestFailed, message, null);
    }
}

package convoy.common.job;

import convoy.common.ConvoyException;
import java.util.Arrays;

/** A message for the user. Its text includes the place. */
public record Diagnostic(Severity severity, String message) {
    public enum Severity {
        ERROR,
        WARNING,
        REMARK,
        NOTE
    }

    public static Diagnostic error(String message) {
        return new Diagnostic(Severity.ERROR, message);
    }

    /** Reports a failure: a fault in the input in its own words, anything else as a fault of Convoy's. */
    public static Diagnostic of(String place, Throwable failure) {
        if (failure instanceof ConvoyException) {
            return error(String.valueOf(failure.getMessage()));
        }
        if (failure instanceof StackOverflowError) {
            return error(place + ": the code is nested too deeply to compile");
        }
        StringBuilder text = new StringBuilder(place + ": internal error: " + failure);
        Arrays.stream(failure.getStackTrace())
                .limit(8)
                .forEach(frame -> text.append("\n    in ").append(frame));
        return error(text.toString());
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }
}

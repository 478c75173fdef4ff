package convoy.common.job;

import convoy.common.ConvoyException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A message for the user. Its text includes the place. */
public record Diagnostic(Severity severity, String message) {
    public enum Severity {
        ERROR,
        WARNING,
        REMARK,
        NOTE
    }

    /** A place in a source file. The column is 0 if it is not known. */
    public record Position(String file, int line, int column) {
        private static final Pattern IN_MESSAGE = Pattern.compile(
                "(?m)^(\\S.*?):(\\d{1,9})(?::(\\d{1,9}))?: (?:fatal error|error|warning|remark|note): ");
    }

    /** Words a message as Clang does. */
    public static Diagnostic at(Position position, Severity severity, String text) {
        String place = position.file + ":" + position.line + (position.column == 0 ? "" : ":" + position.column);
        return new Diagnostic(severity, place + ": " + severity.name().toLowerCase(Locale.ROOT) + ": " + text);
    }

    /** The first place in a source file that the message is about. */
    public Optional<Position> position() {
        Matcher place = Position.IN_MESSAGE.matcher(message);
        if (!place.find()) {
            return Optional.empty();
        }
        int column = place.group(3) == null ? 0 : Integer.parseInt(place.group(3));
        return Optional.of(new Position(place.group(1), Integer.parseInt(place.group(2)), column));
    }

    /** The errors among the diagnostics, to be thrown. */
    public static ConvoyException failure(List<Diagnostic> diagnostics) {
        return new ConvoyException(diagnostics.stream()
                .filter(Diagnostic::isError)
                .map(Diagnostic::message)
                .collect(Collectors.joining("\n")));
    }

    public static Diagnostic warning(String message) {
        return new Diagnostic(Severity.WARNING, message);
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

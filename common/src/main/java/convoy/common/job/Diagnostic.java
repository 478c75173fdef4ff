package convoy.common.job;

/** A message for the user. Its text includes the place. */
public record Diagnostic(Severity severity, String message) {
    public enum Severity {
        ERROR,
        WARNING,
        REMARK,
        NOTE
    }
}

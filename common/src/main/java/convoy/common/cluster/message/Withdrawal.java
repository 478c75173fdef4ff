package convoy.common.cluster.message;

/** A leader's message to a pool: nobody wants this attempt any more, so skip it or stop it. */
public record Withdrawal(long attempt) {}

package convoy.common.cluster.message;

import convoy.common.ConvoyException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names a job, and says where to look for it.
 *
 * @param stateOffset no record of the job lies before this offset of the shard's state
 * @param token 16 hex digits that tell it from other jobs
 */
public record JobId(int shard, long stateOffset, String token) {
    private static final Pattern TEXT = Pattern.compile("(\\d{1,4})-(\\d{1,18})-([0-9a-f]{16})");

    public JobId {
        if (!TEXT.matcher(shard + "-" + stateOffset + "-" + token).matches()) {
            throw new IllegalArgumentException("malformed job id");
        }
    }

    public static Optional<JobId> tryParse(String text) {
        Matcher parts = TEXT.matcher(text.strip());
        return parts.matches()
                ? Optional.of(
                        new JobId(Integer.parseInt(parts.group(1)), Long.parseLong(parts.group(2)), parts.group(3)))
                : Optional.empty();
    }

    public static JobId parse(String text) {
        return tryParse(text)
                .orElseThrow(
                        () -> new ConvoyException("'" + text + "' is not a job id, such as 0-17-9f86d081884c7d65"));
    }

    @Override
    public String toString() {
        return shard + "-" + stateOffset + "-" + token;
    }
}

package convoy.cluster.kafka;

import convoy.common.store.BlobRef;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Where a blob's chunks lie. As text, in a {@code BlobRef}: {@code job-blobs:PARTITION:OFFSET,OFFSET...}. */
public record BlobPosition(Topic topic, int partition, List<Long> offsets) {
    private static final Pattern TEXT = Pattern.compile("(job|cache)-blobs:(\\d{1,4}):([\\d,]{1,20000})");

    /** Returns nothing for any other text, so a reference cannot point a service at an arbitrary topic. */
    public static Optional<BlobPosition> of(BlobRef reference) {
        Matcher parts = TEXT.matcher(reference.position());
        if (!parts.matches()) {
            return Optional.empty();
        }
        try {
            return Optional.of(new BlobPosition(
                    parts.group(1).equals("job") ? Topic.JOB_BLOBS : Topic.CACHE_BLOBS,
                    Integer.parseInt(parts.group(2)),
                    Arrays.stream(parts.group(3).split(",", -1))
                            .map(Long::valueOf)
                            .toList()));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    public long first() {
        return offsets.get(0);
    }

    @Override
    public String toString() {
        return topic.suffix() + ":" + partition + ":"
                + offsets.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}

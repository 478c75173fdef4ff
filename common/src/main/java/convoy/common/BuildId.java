package convoy.common;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/**
 * Identifies all that can change what this compiler makes of an input: the classes on the way from a source to a
 * simulated program, the C runtime and LLVM's version. Every cache key includes it, and it names the pool of workers.
 */
public final class BuildId {
    /** The release of LLVM that the build depends on. */
    public static final String LLVM_VERSION = "20.1.7";

    /**
     * What only asks for a compile, carries it or shows it. All that these decide is in a job, and so in the keys.
     * A new package counts until it is listed here, since a needless miss is better than a stale hit.
     */
    private static final List<String> LEFT_OUT = List.of(
            "convoy/benchmarks/",
            "convoy/cluster/",
            "convoy/common/cluster/",
            "convoy/coordinator/service/",
            "convoy/explore/",
            "convoy/hardware/",
            "convoy/ops/",
            "convoy/worker/service/");

    /** The exception in {@code ops}: it chooses Clang's flags, and edits the bitcode before that is cached. */
    private static final String FRONT_END_DRIVER = "convoy/ops/compile/";

    private static final ContentKey CURRENT = of(OwnFiles.checksums("convoy"));

    private BuildId() {}

    public static ContentKey current() {
        return CURRENT;
    }

    /** The id of a build whose classes and resources have these checksums. */
    public static ContentKey of(SortedMap<String, Long> checksums) {
        // Names are cut down to checksums too, since SHA-256 is slow in a process that has just started.
        ByteBuffer sums = ByteBuffer.allocate(2 * Integer.BYTES * checksums.size());
        for (Map.Entry<String, Long> file : checksums.entrySet()) {
            if (covers(file.getKey())) {
                sums.putInt((int) OwnFiles.checksum(file.getKey().getBytes(StandardCharsets.UTF_8)));
                sums.putInt(file.getValue().intValue());
            }
        }
        return ContentKey.of(
                LLVM_VERSION.getBytes(StandardCharsets.UTF_8), Arrays.copyOf(sums.array(), sums.position()));
    }

    /** Whether a change to the class file or resource of this name changes the id. */
    public static boolean covers(String file) {
        for (String directory : LEFT_OUT) {
            if (file.startsWith(directory)) {
                return file.startsWith(FRONT_END_DRIVER);
            }
        }
        return true;
    }
}

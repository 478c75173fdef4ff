package convoy.explore.sweep;

import java.util.List;

/**
 * What a program gained when its machine had more of one resource. It was measured, and gave the same output.
 *
 * @param change in words, or as the setting of the neighbouring row
 * @param edits the options of {@code machine edit} that make the change; empty for a neighbouring row
 * @param gain the share of the cycles that it saved, which is negative if it cost some
 */
public record Relief(Resource resource, String change, List<String> edits, double gain) {
    /** Any change of a machine moves the scheduler's results by a percent or two. */
    public static final double LEAST_GAIN = 0.03;

    public enum Resource {
        BUSES("buses"),
        UNIT("unit"),
        PORTS("register ports"),
        REGISTERS("registers"),
        OPERATION("operation"),
        EMULATION("emulation"),
        LATENCY("latency"),
        GUARDS("guards"),
        IMMEDIATES("immediates");

        private final String words;

        Resource(String words) {
            this.words = words;
        }
    }

    static double saving(long before, long after) {
        return 1 - (double) after / Math.max(1, before);
    }

    public boolean helps() {
        return gain >= LEAST_GAIN;
    }

    public String describe() {
        return resource.words + ": " + change + " saves " + Math.round(100 * gain) + "%";
    }
}

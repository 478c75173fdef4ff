package convoy.common.measure;

import convoy.common.sim.Profile;

/** How a program fared on a machine. */
public sealed interface Outcome {
    /**
     * A run to the program's end, or to that of the calls that are measured.
     *
     * @param output a hash of all that the program wrote, files too, and of its exit status
     * @param timed whether the program reads a clock, so that its output may rightly depend on the machine
     * @param usage the profile, without source lines, of the measured function if there is one
     */
    record Run(int instructions, String output, boolean timed, Profile usage) implements Outcome {
        public long cycles() {
            return usage.cycles();
        }
    }

    record Failure(Stage stage, String reason) implements Outcome {}

    enum Stage {
        MACHINE,
        COMPILE,
        RUN
    }
}

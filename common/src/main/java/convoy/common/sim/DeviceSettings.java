package convoy.common.sim;

import convoy.common.ConvoyException;
import java.nio.file.Path;

/** What ttasim's environment variables say of the devices. A run of the Verilog must follow them as the simulator does. */
public final class DeviceSettings {
    private DeviceSettings() {}

    public static Path streamIn(String unit) {
        return Path.of(System.getenv().getOrDefault("TTASIM_STREAM_IN_FILE", unit + ".in"));
    }

    static Path streamOut(String unit) {
        return Path.of(System.getenv().getOrDefault("TTASIM_STREAM_OUT_FILE", unit + ".out"));
    }

    /** The frequency that the clocks take the processor to run at. Throws if the setting is no such number. */
    public static int megahertz() {
        String text = System.getenv().getOrDefault("TCE_RTIMER_CLOCK", "100");
        if (!text.matches("[1-9][0-9]{0,8}")) {
            throw new ConvoyException("TCE_RTIMER_CLOCK must be a whole number of megahertz, not '" + text + "'");
        }
        return Integer.parseInt(text);
    }
}

package convoy.hardware.unit;

import convoy.hardware.netlist.Net;
import java.util.Map;

/**
 * The core's ports to something other than a memory.
 *
 * @param kind {@code stdout}, {@code stream_in}, {@code stream_out}, {@code leds}, {@code switches} or {@code buttons}
 * @param inputs by their roles, such as {@code data} and {@code valid}
 */
public record Device(String kind, String unit, Map<String, Net> inputs, Map<String, Net> outputs) {}

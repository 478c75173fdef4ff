package convoy.hardware.unit;

import convoy.hardware.netlist.Pin;
import java.util.List;
import java.util.Map;

/**
 * A module that the user must give, for the operations of a unit that Convoy cannot build.
 *
 * @param reasons why not, by operation
 * @param outline its header, for the user to start from
 */
public record UserModule(String name, String unit, Map<String, String> reasons, List<Pin> pins, String outline) {}

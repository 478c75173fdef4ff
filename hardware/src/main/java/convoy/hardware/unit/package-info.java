/**
 * The modules of function units and register files. An operation must give what the simulator gives, also where it is
 * odd, so the classes here mirror those of {@code convoy.common.sim}.
 */
package convoy.hardware.unit;

/**
 * Estimates what the Verilog of a machine takes on an FPGA. A {@link convoy.hardware.cost.Structure} counts the things
 * that the generator would build, and {@link convoy.hardware.cost.Weights} fitted to Yosys turn the counts into LUTs and
 * nanoseconds. Function units are counted from the generator's own netlists. The other modules are counted by formulas,
 * which must follow any change of their structure.
 */
package convoy.hardware.cost;

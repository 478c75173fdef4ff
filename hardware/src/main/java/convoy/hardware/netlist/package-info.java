/**
 * Writes Verilog modules, and knows nothing of processors. A {@link convoy.hardware.netlist.Netlist} is given its logic
 * without pipeline registers, and the cycle in which each result is due. It finds the places for the registers itself.
 */
package convoy.hardware.netlist;

/** Runs a core's Verilog in Verilator beside the simulator, and compares them cycle by cycle. */
package convoy.hardware.cosim;

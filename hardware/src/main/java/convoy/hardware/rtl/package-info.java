/** Puts a whole processor together in Verilog: the core, a wrapper with memories, a test bench and a Makefile. */
package convoy.hardware.rtl;

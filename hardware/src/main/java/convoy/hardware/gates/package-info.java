/**
 * A sketch of logic synthesis, quick enough for a cost model: Verilog's operators become gates, carry chains and DSP
 * blocks, and the gates are packed into six-input LUTs. Nothing here is ever written out as hardware.
 */
package convoy.hardware.gates;

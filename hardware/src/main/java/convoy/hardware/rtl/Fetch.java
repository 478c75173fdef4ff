package convoy.hardware.rtl;

import convoy.common.machine.AddressSpace;
import convoy.hardware.encoding.Code;
import convoy.hardware.netlist.Net;
import convoy.hardware.netlist.Pins;
import convoy.hardware.netlist.VerilogModule;
import convoy.hardware.unit.Nets;
import java.util.Map;

/**
 * The program counter and the port to the instruction memory.
 *
 * @param advance high when the pipeline moves, also while it fills after a reset; it enables the memory
 * @param address the line of the image: the program counter less {@code firstAddress}
 */
public record Fetch(Net stall, Net advance, Net address, Net data, long firstAddress, long words) {
    private static final long MAX_ADDRESS = (1L << 31) - 1;

    /** With room for the address just past the last, at which a program may end. */
    static int pcBits(AddressSpace code) {
        return Code.length(Math.max(code.minAddress(), Math.min(code.maxAddress(), MAX_ADDRESS)) + 1);
    }

    static Fetch of(AddressSpace code, int instructionBits, Nets nets) {
        long words = Math.max(0, Math.min(code.maxAddress(), MAX_ADDRESS) - code.minAddress()) + 1;
        return new Fetch(
                nets.net(1, "stall"),
                nets.net(1, "imem_enable"),
                nets.net(Math.max(1, Code.length(words - 1)), "imem_address"),
                nets.net(instructionBits, "imem_data"),
                code.minAddress(),
                words);
    }

    VerilogModule module(String name, int delaySlots, Nets nets) {
        Pins pins = new Pins();
        pins.input("clk", Net.CLOCK);
        pins.input("reset", Net.RESET);
        pins.input("stall", stall);
        pins.input("jump", nets.jump());
        pins.input("target", nets.target());
        Nets.Loop loop = nets.loop();
        if (loop != null) {
            pins.input("loop_start", loop.start());
            pins.input("loop_iterations", loop.iterations());
            pins.input("loop_length", loop.length());
        }
        pins.output("advance", advance);
        pins.output("address", address);
        pins.output("run", Net.RUN);
        pins.output("pc", nets.pc());
        return pins.module(
                name,
                "fetch.v",
                Map.of(
                        "delaySlots",
                        delaySlots,
                        "bits",
                        nets.pc().width(),
                        "addressBits",
                        address.width(),
                        "first",
                        firstAddress,
                        "loops",
                        loop != null));
    }
}

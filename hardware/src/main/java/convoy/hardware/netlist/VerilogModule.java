package convoy.hardware.netlist;

import java.util.List;

/** The text of a module, which fills a file of the same name. */
public record VerilogModule(String name, List<Pin> pins, String text) {}

package convoy.hardware.unit;

import convoy.hardware.netlist.Net;
import java.util.List;

/** A port of the core to a synchronous data memory. {@code write} has a bit for each addressable unit of the word. */
public record MemoryPort(MemoryShape shape, Net enable, Net address, Net write, Net writeData, Net readData) {
    public List<Net> outputs() {
        return List.of(enable, address, write, writeData);
    }
}

package convoy.explore.machine;

import convoy.common.io.XmlElement;
import convoy.common.io.XmlReader;
import convoy.common.job.MachineFiles;
import convoy.common.machine.Machine;
import java.util.List;

/** Reads a machine that is going to be changed and written again. */
public final class Editable {
    private Editable() {}

    /** Refuses a machine that would lose something on the way. */
    public static Machine machine(MachineFiles files) {
        List<XmlElement> formats =
                XmlReader.read(files.name(), files.adf(), "adf").all("ota-format");
        if (!formats.isEmpty()) {
            throw formats.get(0).error("a machine with operation-triggered formats cannot be varied or pruned");
        }
        return files.machine();
    }
}

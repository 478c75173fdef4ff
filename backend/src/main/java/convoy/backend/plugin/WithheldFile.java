package convoy.backend.plugin;

import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import java.util.Locale;
import java.util.Optional;

/** Why the compiler keeps no values in a register file that is wide enough for them, and how to change that. */
record WithheldFile(String name, String cause, String remedy) {
    static Optional<WithheldFile> of(RegisterFile file, Machine machine) {
        if (file.width() < machine.wordBits()) {
            return Optional.empty();
        }
        if (!file.allocatable()) {
            String type = file.type().name().toLowerCase(Locale.ROOT);
            return Optional.of(new WithheldFile(
                    file.name(), "it is " + type, "make the " + type + " file " + file.name() + " normal"));
        }
        // A program does not say which port a move takes, and the loader may give this one to a read and a write at
        // once.
        return file.ports().stream()
                .filter(port -> port.inputSocket() != null && port.outputSocket() != null)
                .findFirst()
                .map(port -> new WithheldFile(
                        file.name(),
                        "its port " + port.name() + " both reads and writes",
                        "split port " + file.name() + "." + port.name() + " into a read port and a write port"));
    }

    String describe() {
        return "register file " + name + ": " + cause + ", so C cannot use its registers";
    }
}

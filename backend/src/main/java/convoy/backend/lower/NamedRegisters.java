package convoy.backend.lower;

import static convoy.backend.lower.AssemblyStatements.error;
import static java.util.Objects.requireNonNull;

import convoy.backend.plugin.Target;
import convoy.common.machine.RegisterFile;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Terminal;
import convoy.common.program.legality.Legality;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the registers that variables are tied to, and reaches those in which the compiler keeps no values. */
final class NamedRegisters {
    private final Target target;
    private final Legality legality;

    NamedRegisters(Target target, Legality legality) {
        this.target = target;
        this.legality = legality;
    }

    Terminal.Register find(String name) {
        int dot = name.lastIndexOf('.');
        String fileName = name.substring(0, Math.max(0, dot));
        String index = name.substring(dot + 1);
        List<RegisterFile> files = target.machine().registerFiles();
        return Stream.concat(
                        files.stream().filter(file -> file.name().equals(fileName)),
                        files.stream().filter(file -> file.name().equalsIgnoreCase(fileName)))
                .findFirst()
                .filter(file -> index.matches("\\d{1,9}") && Integer.parseInt(index) < file.size())
                .map(file -> new Terminal.Register(file.name(), Integer.parseInt(index)))
                .orElseThrow(() -> error("the machine has no register " + name + "; it has "
                        + files.stream()
                                .map(file -> file.name() + ".0 to " + file.name() + "." + (file.size() - 1))
                                .collect(Collectors.joining(", "))));
    }

    /** The cycles after its write for which a register is not yet seen by guards. */
    int guardDelay(Terminal.Register register) {
        int latency = target.machine().registerFiles().stream()
                .filter(file -> file.name().equals(register.file()))
                .mapToInt(RegisterFile::guardLatency)
                .sum();
        return Math.max(
                0, latency + requireNonNull(target.machine().controlUnit()).guardLatency() - 1);
    }

    /** A move on the widest bus that joins the two. Without one, it is an instruction that fails the legality check. */
    Instruction copy(Terminal from, Terminal to) {
        List<Instruction> choices = IntStream.range(0, target.machine().buses().size())
                .boxed()
                .sorted(Comparator.comparingInt(
                        bus -> -target.machine().buses().get(bus).width()))
                .map(bus -> new Instruction(List.of(new Move(bus, null, from, to)), List.of()))
                .toList();
        return choices.stream()
                .filter(instruction -> legality.loadProblems(instruction).isEmpty())
                .findFirst()
                .orElse(choices.get(0));
    }
}

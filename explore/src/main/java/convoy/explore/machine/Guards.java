package convoy.explore.machine;

import convoy.common.machine.Bus;
import convoy.common.machine.Guard;
import convoy.common.machine.Machine;
import convoy.common.machine.RegisterFile;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Changes the conditions that moves can have. */
public final class Guards {
    private Guards() {}

    /** Gives the chosen buses exactly these guards. They can still carry a move that has none. */
    public static Machine set(Machine machine, Predicate<Bus> chosen, List<Guard> guards) {
        Draft draft = new Draft(machine);
        draft.buses.replaceAll(bus -> chosen.test(bus) ? guarded(bus, guards) : bus);
        return draft.finish();
    }

    /** Resizes the first file of one-bit registers, which is added or removed as needed. New registers become guards. */
    public static Machine setRegisters(Machine machine, int count) {
        RegisterFile file = machine.registerFiles().stream()
                .filter(each -> each.width() == 1)
                .findFirst()
                .orElse(null);
        if (file == null) {
            return count == 0 ? machine : RegisterFiles.add(machine, Units.freeName(machine, "bool"), count, 1);
        }
        return count == 0
                ? RegisterFiles.remove(machine, file.name())
                : offer(RegisterFiles.setSize(machine, file::equals, count), file.name(), file.size());
    }

    /** Makes guards, true and false, of a file's registers from {@code first} on. Only buses that have guards get them, if any has. */
    static Machine offer(Machine machine, String file, int first) {
        int size = PartNames.find(file, machine.registerFiles(), RegisterFile::name, "register file")
                .size();
        List<Guard> added = IntStream.range(first, size)
                .boxed()
                .<Guard>flatMap(index ->
                        Stream.of(new Guard.OfRegister(file, index, false), new Guard.OfRegister(file, index, true)))
                .toList();
        boolean none = machine.buses().stream().allMatch(bus -> bus.guards().isEmpty());
        Draft draft = new Draft(machine);
        draft.buses.replaceAll(bus -> none || !bus.guards().isEmpty()
                ? guarded(
                        bus,
                        Stream.concat(bus.guards().stream(), added.stream()).toList())
                : bus);
        return draft.finish();
    }

    private static Bus guarded(Bus bus, List<Guard> guards) {
        return new Bus(
                bus.name(),
                bus.width(),
                List.copyOf(guards),
                bus.hasAlwaysTrueGuard() || bus.guards().isEmpty() || guards.isEmpty(),
                bus.hasAlwaysFalseGuard(),
                bus.segments(),
                bus.immediateWidth(),
                bus.signExtendsImmediates());
    }
}

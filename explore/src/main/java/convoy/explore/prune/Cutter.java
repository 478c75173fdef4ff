package convoy.explore.prune;

import convoy.common.ContentKey;
import convoy.common.machine.Machine;
import convoy.common.operation.OperationSet;
import convoy.explore.machine.Connection;
import convoy.explore.machine.Connections;
import convoy.explore.measure.Subject;
import convoy.explore.measure.Toolchain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes candidate machines. Each lacks the next batch of one design's parts, and can still compile any program. */
final class Cutter {
    /** There are fewer parts than {@code batch} if no more could go. */
    record Cut(List<Part> parts, int batch, Subject subject) {
        ContentKey identity() {
            return ContentKey.of(subject.files().adf());
        }
    }

    private final Toolchain toolchain;
    private final Subject original;
    private final Routes routes;
    private final Inventory inventory;
    private final Set<Connection> present;
    private final Iterator<Part> parts;
    private final int batch;

    Cutter(Toolchain toolchain, Subject original, Design design, Inventory inventory, List<Part> parts, int batch) {
        this.toolchain = toolchain;
        this.original = original;
        this.routes = new Routes(original.machine());
        this.inventory = inventory;
        this.present = Set.copyOf(Connection.allOf(design.machine()));
        this.parts = parts.iterator();
        this.batch = batch;
    }

    /** Empty when no further part can go. */
    Optional<Cut> next() {
        OperationSet operations = original.files().operations();
        List<Part> taken = new ArrayList<>();
        Set<Connection> left = present;
        while (taken.size() < batch && parts.hasNext()) {
            Part part = parts.next();
            Set<Connection> fewer = new HashSet<>(left);
            part.takeFrom(fewer, inventory);
            Machine smaller = Connections.keepOnly(original.machine(), fewer);
            if (!fewer.equals(left)
                    && new Routes(smaller).includes(routes)
                    && toolchain.problems(smaller, operations).isEmpty()) {
                left = fewer;
                taken.add(part);
            }
        }
        if (taken.isEmpty()) {
            return Optional.empty();
        }
        Machine machine = Connections.keepOnly(original.machine(), left);
        return Optional.of(new Cut(taken, batch, Subject.of(original.files().name(), machine, operations, toolchain)));
    }
}

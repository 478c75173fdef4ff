package convoy.explore.suggest;

import convoy.common.measure.DataFlow;
import convoy.common.sim.Profile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The blocks in which a program spends its time. Their estimates are scaled to each function's measured cycles. */
final class HotCode {
    /** Bounds the time and memory of mining, whatever the program's size. */
    private static final int MAX_NODES = 4000;

    private static final double MIN_SHARE = 1e-4;

    final DataFlow flow;
    final List<HotBlock> mined = new ArrayList<>();
    private final List<HotBlock> all = new ArrayList<>();

    HotCode(Program program, Resources machine) {
        flow = program.flow();
        flow.blocks().forEach(block -> all.add(new HotBlock(block, false)));
        adopt(machine);
        calibrate(program.usage(), 1);
        all.sort(Comparator.comparingDouble(block -> -block.weight));
        int room = MAX_NODES;
        for (int i = 0; i < all.size(); i++) {
            HotBlock block = all.get(i);
            int size = block.code.nodes().size();
            // One block may overshoot, since a whole program may be a single long one.
            if (room > 0 && size <= 2 * MAX_NODES && block.weight * block.cycles() >= MIN_SHARE) {
                room -= size;
                all.set(i, new HotBlock(block.code, true));
                mined.add(all.get(i));
            }
        }
    }

    void adopt(Resources machine) {
        all.forEach(block -> block.adopt(machine));
    }

    /** {@code usage} is of the present machine, and {@code part} is how much the program counts among all. */
    void calibrate(Profile usage, double part) {
        Map<String, Double> estimated = new HashMap<>();
        all.forEach(block -> estimated.merge(block.function, block.code.runs() * block.cycles(), Double::sum));
        Map<String, Long> measured = new HashMap<>();
        usage.procedures().forEach(each -> measured.merge(Program.name(each.name()), each.count(), Long::sum));
        for (HotBlock block : all) {
            double scale = measured.getOrDefault(block.function, 0L)
                    / Math.max(1, estimated.getOrDefault(block.function, 0.0));
            block.weight = part * block.code.runs() * scale / Math.max(1, usage.cycles());
        }
    }
}

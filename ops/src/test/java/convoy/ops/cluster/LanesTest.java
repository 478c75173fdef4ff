package convoy.ops.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.cluster.zookeeper.Registry;
import convoy.cluster.zookeeper.Roster;
import convoy.cluster.zookeeper.Seat;
import convoy.common.cluster.message.JobId;
import convoy.common.cluster.message.WorkerInfo;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LanesTest extends ClusterFixture {
    @Test
    void aLaneHoldsSoManyWorkersOrSlotsAndAFreedSeatIsUsedAgain() throws InterruptedException {
        Registry registry = own(Registry.connect(servers.zooKeeper()));
        List<Seat> seats = new ArrayList<>();
        for (int i = 0; i < 32; i++) {
            seats.add(own(registry.takeSeat(POOL, 1)));
        }
        assertThat(seats).extracting(Seat::pool).containsOnly(POOL);
        for (int lane : List.of(1, 1, 2)) {
            assertThat(own(registry.takeSeat(POOL, 128)).pool()).isEqualTo(POOL.inLane(lane));
        }
        seats.get(0).close();
        assertThat(own(registry.takeSeat(POOL, 1)).pool()).isEqualTo(POOL);
    }

    @Test
    void anIdleWorkerGetsTheTasksThatWaitInAnotherLane() throws InterruptedException {
        Registry registry = own(Registry.connect(servers.zooKeeper()));
        Roster roster = own(registry.watchWorkers());
        coordinator();
        worker(1);
        submit("hold");
        eventually(() -> compiled.contains("hold") && roster.workers().stream().noneMatch(WorkerInfo::hungry));
        JobId behind = submit("a", "b");
        eventually(() -> entries(kafka.tasksOf(POOL)).size() == 3);
        for (int i = 1; i < 32; i++) {
            own(registry.takeSeat(POOL, 1));
        }

        worker(1);
        assertThat(programOf(behind)).isEqualTo("AB");
        assertThat(entries(kafka.tasksOf(POOL.inLane(1)))).hasSize(2);
        assertThat(compiled).containsExactlyInAnyOrder("hold", "a", "b");
    }
}

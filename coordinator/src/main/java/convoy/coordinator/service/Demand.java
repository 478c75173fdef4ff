package convoy.coordinator.service;

import convoy.common.cluster.message.Attempt;
import convoy.common.cluster.message.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One task key: who wants it, what is under way for it, and what has gone wrong so far. */
final class Demand {
    final List<Claim> claims = new ArrayList<>(1);
    final List<Flight> flights = new ArrayList<>(1);

    /** Attempts that were withdrawn from one lane for another. A worker that took one just then will give it up. */
    final List<Long> moved = new ArrayList<>(0);

    int crashes;
    int losses;
    int missedPickUps;
    int minMemoryMiB;
    boolean hedged;

    /** Whether its last claims have had their answer, so that what is still under way is superfluous. */
    boolean settled;

    boolean isWaiting() {
        return flights.isEmpty() && !claims.isEmpty();
    }

    /** The claim that decides its place in line. */
    Claim best() {
        Claim best = claims.get(0);
        for (Claim claim : claims) {
            if (claim.job().priority() > best.job().priority()) {
                best = claim;
            }
        }
        return best;
    }

    /** A task that wants more memory than any pool has gets the most there is. */
    boolean fits(Pool pool, Fleet fleet) {
        return pool.memoryMiB()
                >= Math.min(minMemoryMiB, fleet.pools().lastKey().memoryMiB());
    }

    Optional<Flight> flight(Attempt attempt) {
        return flights.stream()
                .filter(flight -> flight.attempt.id() == attempt.id())
                .findAny();
    }

    void giveUp(String reason) {
        claims.forEach(claim -> claim.outcome().complete(new Claim.GivenUp(reason)));
        claims.clear();
        settled = true;
        crashes = 0;
        losses = 0;
    }
}

package convoy.coordinator.partition;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Divides a row of clusters into runs. */
final class Cuts {
    private Cuts() {}

    /**
     * Cuts until every run is small enough. Where a run is cut depends on names alone, between files first, so an edit
     * changes only the run that it is in.
     */
    static List<List<Cluster>> bySize(List<Cluster> clusters, long limit) {
        if (clusters.size() == 1 || size(clusters) <= limit) {
            return List.of(clusters);
        }
        int best = 1;
        for (int i = 2; i < clusters.size(); i++) {
            if (rank(clusters, i) > rank(clusters, best)) {
                best = i;
            }
        }
        return join(bySize(clusters.subList(0, best), limit), bySize(clusters.subList(best, clusters.size()), limit));
    }

    private static long rank(List<Cluster> clusters, int cut) {
        Cluster next = clusters.get(cut);
        boolean betweenFiles = !next.unit().equals(clusters.get(cut - 1).unit());
        // Similar names have similar hash codes; the generator scatters them.
        long scattered = new SplittableRandom((betweenFiles ? next.unit() : next.leader()).hashCode()).nextLong() >>> 2;
        return betweenFiles ? scattered | 1L << 62 : scattered;
    }

    /** Cuts into that many runs of about equal size, or into single clusters if there are too few. */
    static List<List<Cluster>> byCount(List<Cluster> clusters, int count) {
        int runs = Math.min(count, clusters.size());
        if (runs <= 1) {
            return List.of(clusters);
        }
        int before = runs / 2;
        long share = size(clusters) * before / runs;
        int cut = before;
        long size = size(clusters.subList(0, cut));
        while (cut < clusters.size() - (runs - before)
                && size + clusters.get(cut).size() / 2 < share) {
            size += clusters.get(cut++).size();
        }
        return join(
                byCount(clusters.subList(0, cut), before),
                byCount(clusters.subList(cut, clusters.size()), runs - before));
    }

    static long size(List<Cluster> clusters) {
        return clusters.stream().mapToLong(Cluster::size).sum();
    }

    private static List<List<Cluster>> join(List<List<Cluster>> first, List<List<Cluster>> second) {
        List<List<Cluster>> runs = new ArrayList<>(first);
        runs.addAll(second);
        return runs;
    }
}

package convoy.coordinator;

import convoy.common.Threads;

/** Measures the processor time of the thread that made it. */
final class Stopwatch {
    private double last = Threads.cpuSeconds();

    /** Seconds since the last call. */
    double lap() {
        double before = last;
        last = Threads.cpuSeconds();
        return last - before;
    }
}

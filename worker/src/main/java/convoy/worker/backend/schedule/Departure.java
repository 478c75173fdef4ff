package convoy.worker.backend.schedule;

import convoy.worker.backend.flow.Step;

/** An exit that has been placed: control is elsewhere from cycle {@code time} on, if the exit is taken. */
record Departure(Step step, int time) {}

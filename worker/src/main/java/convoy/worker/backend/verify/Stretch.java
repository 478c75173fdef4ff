package convoy.worker.backend.verify;

import convoy.worker.backend.flow.Sequence;
import convoy.worker.backend.flow.Step;

/** A run of a sequence up to and including one of its exits. The exits before that one are not taken. */
public record Stretch(Sequence sequence, Step exit) {}

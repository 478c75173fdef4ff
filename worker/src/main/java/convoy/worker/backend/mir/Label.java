package convoy.worker.backend.mir;

/** Names a block whose address is a value. Labels of the source have their block's number; others are negative. */
public record Label(int number) {}

package convoy.common.codec;

/** A record that only earlier releases wrote. It keeps its id, and a reader gets its successor in its place. */
public interface Superseded {
    Object successor();
}

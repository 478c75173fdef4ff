package convoy.common.host;

/** The files as they were before a run. */
public interface Originals {
    Entry look(String path);

    /** The bytes of an existing {@link Entry#target}, which the caller leaves as they are. */
    byte[] content(String target);
}

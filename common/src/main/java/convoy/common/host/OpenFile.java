package convoy.common.host;

import java.io.Closeable;
import java.io.IOException;

/** A file's bytes, by position. */
interface OpenFile extends Closeable {
    long size() throws IOException;

    /** Fills the array unless the file ends first, and returns how many bytes came. */
    int read(long position, byte[] bytes) throws IOException;

    /** A gap between the end and the position reads as zeros. */
    void write(long position, byte[] bytes) throws IOException;
}

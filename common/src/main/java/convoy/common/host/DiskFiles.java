package convoy.common.host;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

/** The user's own files, which the program reads and changes. */
public final class DiskFiles extends ProgramFiles {
    private final Confinement confinement;

    public DiskFiles(Confinement confinement) {
        this.confinement = confinement;
    }

    @Override
    Entry look(String path) {
        return confinement.look(path);
    }

    @Override
    OpenFile openTarget(Entry entry, OpenFlags flags) throws IOException {
        Set<OpenOption> options = new HashSet<>(Set.of(LinkOption.NOFOLLOW_LINKS, StandardOpenOption.READ));
        if (flags.writes() || !entry.exists()) {
            options.add(StandardOpenOption.WRITE);
        }
        if (flags.creates()) {
            options.add(flags.exclusive() ? StandardOpenOption.CREATE_NEW : StandardOpenOption.CREATE);
        }
        if (flags.truncates()) {
            options.add(StandardOpenOption.TRUNCATE_EXISTING);
        }
        return new Channel(FileChannel.open(confinement.place(entry.target()), options));
    }

    @Override
    void delete(Entry entry) throws IOException {
        Files.delete(confinement.place(entry.name()));
    }

    @Override
    void move(Entry from, Entry to) throws IOException {
        Files.move(confinement.place(from.name()), confinement.place(to.name()), StandardCopyOption.REPLACE_EXISTING);
    }

    private record Channel(FileChannel channel) implements OpenFile {
        @Override
        public long size() throws IOException {
            return channel.size();
        }

        @Override
        public int read(long position, byte[] bytes) throws IOException {
            ByteBuffer buffer = ByteBuffer.wrap(bytes);
            while (buffer.hasRemaining()) {
                if (channel.read(buffer, position + buffer.position()) < 0) {
                    break;
                }
            }
            return buffer.position();
        }

        @Override
        public void write(long position, byte[] bytes) throws IOException {
            ByteBuffer buffer = ByteBuffer.wrap(bytes);
            while (buffer.hasRemaining()) {
                channel.write(buffer, position + buffer.position());
            }
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}

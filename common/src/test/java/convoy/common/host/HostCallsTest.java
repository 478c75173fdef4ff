package convoy.common.host;

import static convoy.common.host.Caller.CREATE;
import static convoy.common.host.Caller.READ_ONLY;
import static convoy.common.host.Caller.READ_WRITE;
import static convoy.common.host.Caller.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import convoy.common.ContentKey;
import convoy.common.ConvoyException;
import convoy.common.host.HostCalls.Call;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostCallsTest {
    @TempDir
    Path top;

    private Path work;
    private Path outside;
    private Confinement confinement;

    @BeforeEach
    void layOut() throws IOException {
        work = Files.createDirectories(top.resolve("work/sub dir")).getParent();
        // Its name starts with the working directory's.
        outside = Files.createDirectory(top.resolve("workshop"));
        Path data = Files.createDirectory(top.resolve("data"));
        Files.writeString(work.resolve("in"), "one\r\ntwo");
        Files.writeString(outside.resolve("secret"), "secret");
        Files.writeString(data.resolve("table"), "table");
        Files.createSymbolicLink(work.resolve("inner"), Path.of("sub dir/../in"));
        Files.createSymbolicLink(work.resolve("file-out"), outside.resolve("secret"));
        Files.createSymbolicLink(work.resolve("dir-out"), Path.of("../workshop"));
        Files.createSymbolicLink(work.resolve("dangling"), Path.of("../workshop/new"));
        Files.createSymbolicLink(work.resolve("chain"), Path.of("dangling"));
        Files.createSymbolicLink(work.resolve("loop"), Path.of("loop"));
        Files.createSymbolicLink(outside.resolve("back"), work.resolve("in"));
        confinement = new Confinement(work, List.of(data));
    }

    private Caller caller(boolean onDisk) {
        return new Caller(onDisk ? new DiskFiles(confinement) : new PrivateFiles(collector()));
    }

    private InputCollector collector() {
        return new InputCollector(List.of(), new byte[0], confinement);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noCallReachesOutside(boolean onDisk) throws IOException {
        Caller program = caller(onDisk);
        List<String> paths = List.of(
                "..",
                "../workshop/secret",
                "../workshop/new",
                "../nowhere/new",
                "../workshop/../work/in",
                "../nowhere/../work/in",
                "sub dir/../../workshop/secret",
                "../data/../workshop/secret",
                outside.resolve("secret").toString(),
                "file-out",
                "dir-out/secret",
                "dir-out/new",
                "dir-out/../new",
                "dir-out/back",
                "dangling",
                "chain");

        assertThat(paths)
                .allSatisfy(path -> assertThat(List.of(
                                program.call(Call.OPEN, path, READ_ONLY),
                                program.call(Call.OPEN, path, CREATE),
                                program.call(Call.PATH_SIZE, path),
                                program.call(Call.REMOVE, path),
                                program.call(Call.RENAME, path, "here"),
                                program.call(Call.RENAME, "in", path)))
                        .containsOnly(failure(Errno.EACCES)));
        try (Stream<Path> files = Files.list(outside)) {
            assertThat(files).containsExactlyInAnyOrder(outside.resolve("secret"), outside.resolve("back"));
        }
        assertThat(outside.resolve("secret")).hasContent("secret");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everySpellingOfAPathIsTheSameFile(boolean onDisk) {
        Caller program = caller(onDisk);
        program.write("inner", READ_WRITE, "ONE");

        assertThat(Stream.of("in", "./in", "sub dir//../in", "../work/in", work + "/in")
                        .map(program::content))
                .containsOnly("ONE\r\ntwo");
        assertThat(program.content("../data/table")).isEqualTo("table");
        assertThat(program.call(Call.REMOVE, "inner")).isZero();
        assertThat(program.call(Call.PATH_SIZE, "inner")).isEqualTo(failure(Errno.ENOENT));
        assertThat(program.call(Call.RENAME, "in", "sub dir/\u00e9")).isZero();
        assertThat(program.content("sub dir/\u00e9")).isEqualTo("ONE\r\ntwo");
        assertThat(Files.exists(work.resolve("in"))).isEqualTo(!onDisk);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void mistakesGetPosixsErrors(boolean onDisk) {
        Caller program = caller(onDisk);

        assertThat(program.call(Call.OPEN, "", CREATE)).isEqualTo(failure(Errno.ENOENT));
        assertThat(program.call(Call.OPEN, "none/new", CREATE)).isEqualTo(failure(Errno.ENOENT));
        assertThat(program.call(Call.OPEN, "in/", READ_ONLY)).isEqualTo(failure(Errno.ENOTDIR));
        assertThat(program.call(Call.REMOVE, "sub dir")).isEqualTo(failure(Errno.EISDIR));
        assertThat(program.call(Call.OPEN, "loop", READ_ONLY)).isEqualTo(failure(Errno.ELOOP));
        assertThat(program.call(Call.OPEN, "x".repeat(4096), CREATE)).isEqualTo(failure(Errno.ENAMETOOLONG));
        assertThat(program.call(Call.SEEK, 0, 0, 0)).isEqualTo(failure(Errno.ESPIPE));
        assertThat(program.call(Call.READ, -1, 64, 1)).isEqualTo(failure(Errno.EBADF));
        for (int expected = 3; expected < Descriptors.MAX_OPEN; expected++) {
            assertThat(program.call(Call.OPEN, "in", READ_ONLY)).isEqualTo(expected);
        }
        assertThat(program.call(Call.OPEN, "in", READ_ONLY)).isEqualTo(failure(Errno.EMFILE));
        assertThat(program.call(Call.WRITE, 3, "x", 1)).isEqualTo(failure(Errno.EBADF));
        assertThat(program.call(Call.SEEK, 3, Integer.MAX_VALUE, 2)).isEqualTo(failure(Errno.EOVERFLOW));
    }

    @Test
    void onlyAReadOfALineStopsAtANewline() {
        Caller program = new Caller(new DiskFiles(confinement), "a\nb\n" + "c".repeat(20_000));

        assertThat(program.read(Call.READ_LINE, 0, 100)).isEqualTo("a\n");
        assertThat(program.read(Call.READ, 0, 30_000)).hasSize(20_002);
        assertThat(program.read(Call.READ, 0, 1)).isEmpty();
    }

    @Test
    void onlyWhatARunReadsTravelsAndEachRunHasItsOwnCopy() throws IOException {
        Files.writeString(work.resolve("out"), "an old result");
        InputCollector collector = collector();
        Consumer<Caller> program = caller -> {
            caller.write("out", CREATE, caller.content("in"));
            caller.write("in", READ_WRITE, "changed");
        };
        ContentKey here = changes(collector, program);
        ProgramInput input = collector.pack();
        assertThat(work.resolve("out")).hasContent("an old result");
        Files.delete(work.resolve("in"));

        assertThat(input.index()).isEqualTo(new ProgramInput.Index(List.of("in", "out"), List.of("in")));
        assertThat(List.of(changes(input.originals(), program), changes(input.originals(), program)))
                .containsOnly(here);
        assertThat(changes(input.originals(), program.andThen(caller -> caller.write("out", READ_WRITE, "!"))))
                .isNotEqualTo(here);
        assertThatThrownBy(() -> changes(input.originals(), caller -> caller.content("../data/table")))
                .isInstanceOf(ProgramInput.Incomplete.class);
        assertThat(collector().repack(input.index())).isEmpty();
    }

    private static ContentKey changes(Originals originals, Consumer<Caller> program) {
        PrivateFiles files = new PrivateFiles(originals);
        program.accept(new Caller(files));
        return files.changes();
    }

    @Test
    void aPrivateCopyHasLimits() throws IOException {
        try (RandomAccessFile large = new RandomAccessFile(work.resolve("large").toFile(), "rw")) {
            large.setLength(ProgramInput.MAX_BYTES);
        }
        Caller program = caller(false);
        program.content("in");
        long out = program.call(Call.OPEN, "out", CREATE);
        program.call(Call.SEEK, out, MemoryFile.Quota.MAX_BYTES, 0);

        assertThatThrownBy(() -> program.content("large"))
                .isInstanceOf(ConvoyException.class)
                .hasMessageContainingAll("large", "32 MiB");
        assertThatThrownBy(() -> program.call(Call.WRITE, out, "x", 1))
                .isInstanceOf(ConvoyException.class)
                .hasMessageContaining("64 MiB");
    }
}

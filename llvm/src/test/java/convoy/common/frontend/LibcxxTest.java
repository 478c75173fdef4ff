package convoy.common.frontend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibcxxTest {
    @TempDir
    Path root;

    private Path install(String prefix, String config) throws IOException {
        Path headers = Files.createDirectories(root.resolve(prefix).resolve("include/c++/v1"));
        Files.writeString(headers.resolve("__config"), config);
        return headers;
    }

    @Test
    void theActiveCondaEnvironmentComesFirstAndThenTheSystemsDefault() throws IOException {
        install("usr/lib/llvm-16", "#  define _LIBCPP_VERSION 160006\r\n");
        install("usr/lib/llvm-19", "\uFEFF// A comment\n#  define _LIBCPP_VERSION 190107\n");
        install("usr", "#define _LIBCPP_VERSION 14000\n");
        install("usr/local", "something else");
        install("my env", "#  define _LIBCPP_VERSION 220102\n");

        assertThat(Libcxx.installed(Map.of("CONDA_PREFIX", root + "/my env"), root))
                .map(Libcxx::version)
                .containsExactly(22, 14, 19, 16);
    }

    @Test
    void theLastOptionCountsAndMayNameThePrefix() throws IOException {
        Path headers = install("prefix", "#define _LIBCPP_VERSION 15006\n");
        String named = Libcxx.NAMED + root.resolve("prefix");

        assertThat(Libcxx.choose(Abi.LITTLE_64, List.of(Libcxx.NONE, named))).contains(new Libcxx(headers, 15));
        assertThat(Libcxx.choose(Abi.LITTLE_64, List.of(named, Libcxx.NONE))).isEmpty();
    }

    @Test
    void anUnusableDirectoryIsRefusedByName() throws IOException {
        Path old = install("old", "#define _LIBCPP_VERSION 9000\n");
        Path future = install("future", "#define _LIBCPP_VERSION 300100\n");

        assertThatThrownBy(() -> Libcxx.named(old)).hasMessageContaining(old + " holds libc++ 9, but");
        assertThatThrownBy(() -> Libcxx.named(future)).hasMessageContaining("libc++ 30, but");
        assertThatThrownBy(() -> Libcxx.named(root)).hasMessageContaining("neither in " + root);
    }

    @Test
    void aMissingHeaderIsBlamedOnTheLibraryOnlyIfItIsOneOfItsOwn() {
        List<String> flags = List.of(Libcxx.NONE);

        assertThat(CxxAdvice.on("a.cpp:1:10: fatal error: 'vector' file not found", Abi.LITTLE_64, flags))
                .hasValueSatisfying(advice -> assertThat(advice).contains("--libcxx none"));
        assertThat(CxxAdvice.on("a.cpp:1:10: fatal error: 'vector.h' file not found", Abi.LITTLE_64, flags))
                .isEmpty();
        assertThat(Libcxx.whyMissing(Abi.LITTLE_64, List.of())).contains("install libc++-dev", "libcxx-devel");
    }
}

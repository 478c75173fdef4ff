package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import convoy.common.testing.Slow;
import convoy.ops.openasip.Executables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class CmakeToolchainTest {
    @TempDir
    Path directory;

    private Path machine;

    @BeforeEach
    void copyTheExample() throws Exception {
        assumeTrue(Stream.of("cmake", "make", "ar").allMatch(Executables::isOnPath), "needs cmake, make and ar");
        PathUtils.copyDirectory(Invocation.ROOT.resolve("examples/cmake-project"), directory.resolve("source"));
        machine = Files.copy(Invocation.DSP, directory.resolve("Ann's machine.adf"));
    }

    private Invocation configure(Path launcher, Path adf) throws Exception {
        return Invocation.ofProcess(
                directory,
                "cmake",
                "-Ssource",
                "-Bthe build",
                "--toolchain",
                Invocation.ROOT.resolve("cmake/convoy.cmake"),
                "-DCONVOY=" + launcher,
                "-DCONVOY_MACHINE=" + adf.getFileName());
    }

    private String build() throws Exception {
        return Invocation.ofProcess(directory, "cmake", "--build", "the build")
                .succeeded()
                .output();
    }

    private Invocation test() throws Exception {
        return Invocation.ofProcess(directory, "ctest", "--test-dir", "the build", "--verbose");
    }

    @Test
    void aMissingMachineIsNamed() throws Exception {
        assertThat(configure(Invocation.writeLauncher(directory), Path.of("absent.adf"))
                        .output())
                .contains("-DCONVOY_MACHINE=FILE", "absent.adf");
    }

    @Test
    void theSimulatorGetsTheMachineAndATestsArguments() throws Exception {
        Files.writeString(directory.resolve("source/CMakeLists.txt"), """
                cmake_minimum_required(VERSION 3.21)
                project(none NONE)
                execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} p.tpef --flag)
                """);

        assertThat(configure(Path.of("/bin/echo"), machine).succeeded().output())
                .contains("sim -a " + machine.toRealPath() + " --exit-status p.tpef -- --flag\n");
    }

    /** CMake starts Convoy some twenty times. */
    @Test
    @Timeout(600)
    @Slow
    void aProjectIsProbedBuiltAndTestedAndFollowsItsMachine() throws Exception {
        Files.writeString(directory.resolve("source/CMakeLists.txt"), """
                include(CheckFunctionExists)
                include(CheckTypeSize)
                check_function_exists(fork HAVE_FORK)
                set(HAVE_SYS_TYPES_H 1)
                set(HAVE_STDINT_H 1)
                set(HAVE_STDDEF_H 1)
                check_type_size("long long" SIZE)
                find_path(HOSTS_HEADER stdio.h)
                message("found: ${HAVE_STRNLEN} '${HAVE_FORK}' ${SIZE} ${CMAKE_SIZEOF_VOID_P} ${HOSTS_HEADER}")
                """, StandardOpenOption.APPEND);

        assertThat(configure(Invocation.writeLauncher(directory), machine)
                        .succeeded()
                        .output())
                .contains("CXX compiler identification is Clang", "found: 1 '' 8 4 HOSTS_HEADER-NOTFOUND");
        build();
        assertThat(test().succeeded().output()).contains("the checksums are right");

        Files.write(machine, Files.readAllBytes(Invocation.DSP.resolveSibling("wide.adf")));
        Path check = directory.resolve("source/check.cpp");
        Files.writeString(check, Files.readString(check).replace("0xc8f0", "0"));

        assertThat(build()).contains("Building C object");
        Invocation failing = test();
        assertThat(failing.output()).contains("a checksum is wrong");
        assertThat(failing.status()).isNotZero();
    }
}

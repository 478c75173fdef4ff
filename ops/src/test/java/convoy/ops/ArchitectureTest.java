package convoy.ops;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import convoy.common.BuildId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureTest {
    private static final Path ROOT = Path.of(System.getProperty("convoy.root"));

    /** The shipped modules, each with the others whose classes it may use. */
    private static final Map<String, Set<String>> MAY_USE = Map.of(
            "common", Set.of(),
            "llvm", Set.of("common"),
            "backend", Set.of("common", "llvm"),
            "cluster", Set.of("common"),
            "coordinator", Set.of("common", "llvm", "cluster"),
            "worker", Set.of("common", "llvm", "backend", "cluster"),
            "client", Set.of("common", "cluster"),
            "hardware", Set.of("common"),
            "explore", Set.of("common", "hardware"),
            "ops",
                    Set.of(
                            "common",
                            "llvm",
                            "backend",
                            "cluster",
                            "coordinator",
                            "worker",
                            "client",
                            "hardware",
                            "explore"));

    /** By a source's path in its module, without the extension. Tests and their fixtures are not in it. */
    private static final Map<String, String> MODULE_OF = sources();

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(location ->
                    MODULE_OF.containsKey(location.asURI().toString().replaceFirst(".*/(convoy/[^$.]*).*", "$1")))
            .importPackages("convoy");

    private static Map<String, String> sources() {
        Map<String, String> modules = new HashMap<>();
        for (String module : MAY_USE.keySet()) {
            Path top = ROOT.resolve(module + "/src/main/java");
            try (Stream<Path> files = Files.walk(top)) {
                files.forEach(
                        file -> modules.put(top.relativize(file).toString().replace(".java", ""), module));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return modules;
    }

    private static String moduleOf(JavaClass type) {
        String source = type.getBaseComponentType().getName().replaceFirst("\\$.*", "");
        return MODULE_OF.getOrDefault(source.replace('.', '/'), "none");
    }

    private static void confine(String library, String... owners) {
        noClasses()
                .that()
                .resideOutsideOfPackages(owners)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CLASSES);
    }

    private static void forbid(String user, String... used) {
        noClasses()
                .that()
                .resideInAPackage(user)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(used)
                .check(CLASSES);
    }

    static Stream<String> modules() {
        return MAY_USE.keySet().stream().sorted();
    }

    @ParameterizedTest
    @MethodSource("modules")
    void aModuleUsesOnlyThoseBelowIt(String module) {
        List<Dependency> uses = CLASSES.stream()
                .filter(type -> moduleOf(type).equals(module))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith("convoy."))
                .toList();

        assertThat(uses)
                .isNotEmpty()
                .filteredOn(use -> !moduleOf(use.getTargetClass()).equals(module))
                .filteredOn(use -> !MAY_USE.get(module).contains(moduleOf(use.getTargetClass())))
                .isEmpty();
    }

    @Test
    void everyModuleWithJavaCodeIsInTheTable() throws IOException {
        try (Stream<Path> directories = Files.list(ROOT)) {
            assertThat(directories
                            .filter(directory -> Files.isDirectory(directory.resolve("src/main/java")))
                            .map(directory -> directory.getFileName().toString())
                            .filter(module -> !module.equals("benchmarks")))
                    .containsExactlyInAnyOrderElementsOf(MAY_USE.keySet());
        }
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("convoy.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    /** Otherwise an edit could change the output and leave stale entries in caches. A child process only runs a worker. */
    @Test
    void whatTheBuildIdCoversUsesNothingThatItLeavesOut() {
        assertThat(CLASSES.stream()
                        .filter(ArchitectureTest::isInBuildId)
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> !isInBuildId(use.getTargetClass()))
                        .filter(use -> !use.getTargetClass().getPackageName().equals("convoy.cluster.child")))
                .isEmpty();
    }

    private static boolean isInBuildId(JavaClass type) {
        return BuildId.covers(type.getBaseComponentType().getName().replace('.', '/'));
    }

    @Test
    void eachLibraryStaysInItsPackage() {
        confine("org.bytedeco..", "convoy.common.llvm");
        confine("com.esotericsoftware..", "convoy.common.codec");
        confine("org.apache.kafka..", "convoy.cluster.kafka", "convoy.ops.embedded");
        confine("org.apache.curator..", "convoy.cluster.zookeeper");
        confine("picocli..", "convoy.ops.cli..");
    }

    @Test
    void theClientNeitherSimulatesNorTalksToZooKeeper() {
        forbid("convoy.ops.client..", "convoy.common.sim..", "convoy.cluster.zookeeper..");
    }

    @Test
    void compilerPassesKnowNothingOfTheCluster() {
        for (String passes :
                List.of("backend", "coordinator.link", "coordinator.partition", "coordinator.reassemble")) {
            forbid("convoy." + passes + "..", "convoy.common.cluster..", "convoy.cluster..");
        }
    }
}

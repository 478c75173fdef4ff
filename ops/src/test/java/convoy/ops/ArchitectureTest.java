package convoy.ops;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("Test") && !location.contains("-tests.jar"))
            .importPackages("convoy");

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

    @Test
    void eachLibraryStaysInItsPackage() {
        confine("org.bytedeco..", "convoy.llvm");
        confine("com.esotericsoftware..", "convoy.common.codec");
        confine("org.apache.kafka..", "convoy.cluster.kafka", "convoy.ops.embedded");
        confine("org.apache.curator..", "convoy.cluster.zookeeper");
        confine("picocli..", "convoy.ops..");
    }

    @Test
    void modulesUseOnlyThoseBelowThem() {
        forbid("convoy.common..", "convoy.coordinator..", "convoy.worker..", "convoy.ops..");
        forbid("convoy.coordinator..", "convoy.worker..", "convoy.ops..");
        forbid("convoy.worker..", "convoy.coordinator..", "convoy.ops..");
        forbid("convoy.ops.client..", "convoy.llvm..", "convoy.common.sim..", "convoy.cluster.zookeeper..");
    }

    @Test
    void compilerPassesKnowNothingOfTheCluster() {
        for (String passes :
                List.of("backend", "coordinator.link", "coordinator.partition", "coordinator.reassemble")) {
            forbid("convoy." + passes + "..", "convoy.common.cluster..", "convoy.cluster..");
        }
    }
}

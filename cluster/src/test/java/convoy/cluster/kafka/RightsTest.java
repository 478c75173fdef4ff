package convoy.cluster.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

class RightsTest {
    @Test
    void everyDocumentedRightIsNeededAndNoOther() throws IOException {
        List<AclBinding> documented = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of(System.getProperty("convoy.root"), "ops/deploy/acls.txt"))) {
            if (!line.isBlank() && !line.startsWith("#")) {
                String[] columns = line.split(" +", -1);
                for (String operation : columns[4].split(",", -1)) {
                    documented.add(allow(columns[0], columns[1], columns[2], columns[3], operation));
                }
            }
        }
        assertThat(Rights.check(documented, "convoy")).isEmpty();
        for (AclBinding lost : documented) {
            String user = lost.entry().principal();
            List<AclBinding> rest = documented.stream()
                    .filter(acl -> acl.entry().principal().equals(user) && !acl.equals(lost))
                    .toList();
            assertThat(Rights.check(rest, "convoy"))
                    .as("without %s", lost)
                    .anyMatch(problem -> problem.cause().contains("rights of a " + user.substring("User:".length()))
                            && problem.cause().contains(lost.pattern().name()));
        }
    }

    @Test
    void wideGrantsCountAndOtherNamespacesDoNot() {
        List<AclBinding> wide = List.of(
                allow("all", "topic", "prefixed", "convoy", "All"),
                allow("*", "group", "literal", "*", "All"),
                allow("all", "transactional-id", "prefixed", "convoy.", "Write"));
        assertThat(Rights.check(wide, "convoy")).isEmpty();
        assertThat(Rights.check(wide.subList(0, 2), "convoy"))
                .singleElement()
                .asString()
                .contains("User:all, lacks write on transactional-id convoy.shard-*");
        assertThat(Rights.check(wide.subList(0, 1), "other")).isEmpty();
    }

    private static AclBinding allow(String user, String resource, String pattern, String name, String operation) {
        return new AclBinding(
                new ResourcePattern(
                        ResourceType.fromString(resource.replace('-', '_')),
                        name,
                        PatternType.fromString(pattern.toUpperCase(Locale.ROOT))),
                new AccessControlEntry(
                        "User:" + user,
                        "*",
                        AclOperation.fromString(operation.replaceAll("(?<=.)([A-Z])", "_$1")),
                        AclPermissionType.ALLOW));
    }
}

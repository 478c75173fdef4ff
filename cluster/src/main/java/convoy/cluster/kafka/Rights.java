package convoy.cluster.kafka;

import static org.apache.kafka.common.acl.AclOperation.ALTER_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;

import convoy.common.cluster.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.SecurityDisabledException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** Checks that for each role some user has the rights that {@code ops/deploy/acls.txt} lists. Hosts are not compared. */
final class Rights {
    /** A name that ends in a dot or a hyphen is a prefix. */
    private record Need(String role, ResourceType type, String name, AclOperation operation) {
        boolean isPrefix() {
            return name.endsWith(".") || name.endsWith("-");
        }

        @Override
        public String toString() {
            return (operation + " on " + type).toLowerCase(Locale.ROOT).replace('_', '-') + " " + name
                    + (isPrefix() ? "*" : "");
        }
    }

    private static final Set<AclOperation> IMPLY_DESCRIBE = Set.of(READ, WRITE, DELETE, AclOperation.ALTER);

    private final String namespace;
    private final List<Need> needs = new ArrayList<>();

    private Rights(String namespace) {
        this.namespace = namespace;
        need("client", TOPIC, "jobs", READ, WRITE);
        need("client", TOPIC, "job-blobs", READ, WRITE);
        need("client", TOPIC, "state", READ);
        need("coordinator", TOPIC, "jobs", READ, DELETE);
        need("coordinator", TOPIC, "job-blobs", READ, WRITE, DELETE);
        need("coordinator", TOPIC, "state", READ, WRITE);
        need("coordinator", TOPIC, "results", READ);
        need("coordinator", TOPIC, "rejected", WRITE);
        need("coordinator", TOPIC, "cache-", READ, WRITE);
        need("coordinator", TOPIC, "tasks.", WRITE);
        need("coordinator", TRANSACTIONAL_ID, "shard-", WRITE);
        need("worker", TOPIC, "jobs", DESCRIBE);
        need("worker", TOPIC, "job-blobs", READ);
        need("worker", TOPIC, "results", WRITE);
        need("worker", TOPIC, "rejected", WRITE);
        need("worker", TOPIC, "cache-", READ, WRITE);
        need("worker", TOPIC, "tasks.", READ, CREATE);
        need("worker", GROUP, "workers.", READ, ALTER_CONFIGS);
    }

    private void need(String role, ResourceType type, String suffix, AclOperation... operations) {
        Stream.of(operations)
                .forEach(operation -> needs.add(new Need(role, type, namespace + "." + suffix, operation)));
    }

    static List<Problem> check(Admin admin, String namespace) throws ExecutionException, InterruptedException {
        try {
            return check(admin.describeAcls(AclBindingFilter.ANY).values().get(), namespace);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SecurityDisabledException) {
                return List.of();
            }
            throw e;
        }
    }

    /** Where no ACL touches the namespace, its users are super users or Kafka lets everyone in; a probe job tells. */
    static List<Problem> check(Collection<AclBinding> acls, String namespace) {
        List<Need> needs = new Rights(namespace).needs;
        List<String> users = acls.stream()
                .filter(acl -> needs.stream().anyMatch(need -> covers(acl.pattern(), need)))
                .map(acl -> acl.entry().principal())
                .distinct()
                .sorted()
                .toList();
        List<Problem> problems = new ArrayList<>();
        for (String role : needs.stream().map(Need::role).distinct().toList()) {
            List<Need> ofRole =
                    needs.stream().filter(need -> need.role().equals(role)).toList();
            users.stream()
                    .min(Comparator.comparingInt(
                            user -> lacking(user, ofRole, acls).size()))
                    .filter(nearest -> !lacking(nearest, ofRole, acls).isEmpty())
                    .ifPresent(nearest -> problems.add(Problem.risk(
                            "the ACLs give no user the rights of a " + role + ": the nearest, " + nearest + ", lacks "
                                    + lacking(nearest, ofRole, acls).stream()
                                            .map(Need::toString)
                                            .collect(Collectors.joining(", ")),
                            "grant the " + role + "'s lines of ops/deploy/acls.txt")));
        }
        return problems;
    }

    private static List<Need> lacking(String user, List<Need> needs, Collection<AclBinding> acls) {
        List<AclBinding> own = acls.stream()
                .filter(acl -> List.of(user, "User:*").contains(acl.entry().principal()))
                .toList();
        return needs.stream()
                .filter(need -> own.stream().noneMatch(acl -> allows(acl, need))
                        || own.stream().anyMatch(acl -> denies(acl, need)))
                .toList();
    }

    private static boolean allows(AclBinding acl, Need need) {
        boolean implied = need.operation() == DESCRIBE
                && IMPLY_DESCRIBE.contains(acl.entry().operation());
        return acl.entry().permissionType() == AclPermissionType.ALLOW
                && covers(acl.pattern(), need)
                && (implied || names(acl, need));
    }

    private static boolean denies(AclBinding acl, Need need) {
        return acl.entry().permissionType() == AclPermissionType.DENY
                && covers(acl.pattern(), need)
                && names(acl, need);
    }

    private static boolean names(AclBinding acl, Need need) {
        return acl.entry().operation() == AclOperation.ALL || acl.entry().operation() == need.operation();
    }

    private static boolean covers(ResourcePattern pattern, Need need) {
        return pattern.resourceType() == need.type()
                && (pattern.patternType() == PatternType.PREFIXED
                        ? need.name().startsWith(pattern.name())
                        : pattern.name().equals(ResourcePattern.WILDCARD_RESOURCE)
                                || (!need.isPrefix() && pattern.name().equals(need.name())));
    }
}

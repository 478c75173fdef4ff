package convoy.ops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.ops.embedded.EmbeddedBroker;
import convoy.ops.embedded.Loopback;
import convoy.ops.testing.Address;
import convoy.ops.testing.Lab;
import convoy.ops.testing.Node;
import convoy.ops.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kafka and ZooKeeper with TLS, SASL and exactly the ACLs that the guide lists. All share one made-up password. */
@Timeout(300)
class ClusterSecurityTest {
    private static final String PASSWORD = "made-up-secret";
    private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final String DIGEST = " { org.apache.zookeeper.server.auth.DigestLoginModule required ";

    @TempDir
    static Path directory;

    private static Lab lab;
    private static Address cluster;
    private static Path keys;

    @BeforeAll
    static void startServers() throws Exception {
        lab = new Lab(directory);
        cluster = Address.unused();
        keys = lab.path("keys.p12");
        Lab.run(
                Lab.tool("keytool"),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=localhost",
                "-ext",
                "SAN=ip:" + Loopback.HOST + ",dns:localhost",
                "-keystore",
                keys.toString(),
                "-storepass",
                PASSWORD);
        Lab.run(
                Lab.tool("keytool"),
                "-exportcert",
                "-rfc",
                "-keystore",
                keys.toString(),
                "-storepass",
                PASSWORD,
                "-file",
                lab.path("trusted.pem").toString());
        int port = cluster.port();
        Node zooKeeper = lab.java(
                "zookeeper",
                TestNode.class,
                "configured-zookeeper",
                lab.path("zookeeper"),
                write("server.jaas", "Server" + DIGEST + "user_convoy=\"" + PASSWORD + "\"; };"),
                "secureClientPort=" + (port + 1),
                "secureClientPortAddress=" + Loopback.HOST,
                "admin.enableServer=false",
                "serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory",
                "ssl.keyStore.location=" + keys,
                "ssl.keyStore.password=" + PASSWORD,
                "ssl.clientAuth=none",
                "authProvider.sasl=org.apache.zookeeper.server.auth.SASLAuthenticationProvider",
                "sessionRequireClientSASLAuth=true");
        String users = Stream.of("client", "coordinator", "worker", "doctor")
                .map(user -> "user_" + user + "=\"" + PASSWORD + "\"")
                .collect(Collectors.joining(" "));
        String operator = Loopback.address(port + 3);
        lab.own(new EmbeddedBroker(
                lab.path("kafka"),
                port,
                port + 2,
                Map.of(
                        "listeners",
                                "CLIENT://" + cluster.kafka() + ",CONTROLLER://" + Loopback.address(port + 2)
                                        + ",OPERATOR://" + operator,
                        "listener.security.protocol.map", "CLIENT:SASL_SSL,CONTROLLER:PLAINTEXT,OPERATOR:PLAINTEXT",
                        "inter.broker.listener.name", "OPERATOR",
                        "sasl.enabled.mechanisms", "PLAIN",
                        "listener.name.client.plain.sasl.jaas.config", PLAIN + users + ";",
                        "ssl.keystore.location", keys.toString(),
                        "ssl.keystore.password", PASSWORD,
                        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "super.users", "User:ANONYMOUS")));
        assertThat(Invocation.of("cluster", "init", "--cluster", operator, "--shards", 2)
                        .output())
                .contains("shards: 2");
        assertThat(Invocation.of("cluster", "init", "--cluster", operator, "--shards", 1)
                        .errors())
                .contains("exists with 2 shards");
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", operator))) {
            admin.createAcls(documentedAcls("convoy")).all().get();
            admin.createAcls(doctorsAcls()).all().get();
        }
        zooKeeper.awaitReady();
    }

    @AfterAll
    static void stopServers() {
        lab.close();
    }

    @Test
    void aJobGoesThroughWithTheDocumentedAclsAndNoSecretIsLogged() throws Exception {
        Node coordinator = service("coordinator", "coordinator", PASSWORD);
        Node worker = service("worker", "worker", PASSWORD);
        Node mistyped = service("mistyped", "coordinator", "wrong-secret");
        coordinator.awaitReady();
        worker.awaitReady();
        Invocation cc = Invocation.cc(
                "--cluster",
                cluster.kafka(),
                "--kafka-config",
                login("client", PASSWORD),
                write("a.c", "int putchar(int); int main(void) { putchar('k'); return 0; }"),
                "--run");
        assertThat(cc.output()).as(cc.errors()).isEqualTo("k");
        Invocation asClient = Invocation.of(
                "cluster", "doctor", "--cluster", cluster.kafka(), "--kafka-config", login("client", PASSWORD));
        assertThat(asClient.output())
                .contains("not checked: the ACLs, which this user may not see", "probe job: ok", "no problem found");
        Invocation asDoctor = Invocation.of(
                "cluster", "doctor", "--cluster", cluster.kafka(), "--kafka-config", login("doctor", PASSWORD));
        assertThat(asDoctor.output())
                .contains("brokers: ok", "topics: ok", "replicas: ok", "ACLs: ok", "probe job: ok");
        assertThat(mistyped.awaitExit()).isEqualTo(1);
        assertThat(mistyped.lines()).last().asString().contains("ZooKeeper at", "refused the login");
        for (Node node : List.of(coordinator, worker, mistyped)) {
            assertThat(node.lines()).noneMatch(line -> line.contains("-secret") || line.contains("does not allow"));
        }
    }

    @Test
    void theDoctorAcceptsTheDocumentedAclsAndNamesARightThatIsDenied() throws Exception {
        String operator = Loopback.address(cluster.port() + 3);
        List<Object> doctor = List.of("cluster", "doctor", "--cluster", operator, "--namespace", "guarded");
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", operator))) {
            admin.createAcls(documentedAcls("guarded")).all().get();
            Lab.await("the ACLs to hold", () -> Invocation.of(doctor).output().contains("ACLs: ok"));
            admin.createAcls(List.of(new AclBinding(
                            new ResourcePattern(ResourceType.TOPIC, "guarded.results", PatternType.LITERAL),
                            new AccessControlEntry("User:*", "*", AclOperation.WRITE, AclPermissionType.DENY))))
                    .all()
                    .get();
        }
        Lab.await(
                "the doctor to name it",
                () -> Invocation.of(doctor).output().contains("User:worker, lacks write on topic guarded.results"));
    }

    @Test
    void aWrongPasswordIsRefused() throws IOException {
        assertThat(refusal(login("client", "wrong-secret")))
                .contains("refused the login", "Invalid username or password");
    }

    @Test
    void anUntrustedCertificateIsRefused() throws IOException {
        Path distrustful =
                write("distrustful", Files.readString(login("client", PASSWORD)).replaceAll("ssl.truststore.*", ""));
        assertThat(refusal(distrustful)).contains("does not trust the other's certificate");
    }

    @Test
    void aUserWithoutTheRightIsToldSo() throws IOException {
        assertThat(refusal(login("worker", PASSWORD))).contains("does not allow this user");
    }

    @Test
    void aBrokenLoginIsNotQuoted() throws IOException {
        Path broken =
                write("broken", Files.readString(login("client", PASSWORD)).replace("password=\"", "\""));
        assertThat(refusal(broken)).contains("cannot connect");
    }

    @Test
    void settingsSavedOnWindowsWork() throws IOException {
        Path saved = write(
                "saved on windows",
                "\ufeff" + Files.readString(login("client", PASSWORD)).replace("\n", "\r\n"));
        assertThat(Invocation.of("status", "--cluster", cluster.kafka(), "--kafka-config", saved)
                        .status())
                .isZero();
    }

    private static String refusal(Path settings) {
        Invocation status = Invocation.of("status", "--cluster", cluster.kafka(), "--kafka-config", settings);
        assertThat(status.status()).isEqualTo(1);
        assertThat(status.errors()).doesNotContain("-secret");
        return status.errors();
    }

    private static Node service(String name, String role, String zooKeeperPassword) throws IOException {
        Path jaas = write(
                name + ".jaas", "Client" + DIGEST + "username=\"convoy\" password=\"" + zooKeeperPassword + "\"; };");
        Path zooKeeper = write(
                name + "-zookeeper",
                "zookeeper.client.secure=true",
                "zookeeper.clientCnxnSocket=org.apache.zookeeper.ClientCnxnSocketNetty",
                "zookeeper.ssl.trustStore.location=" + lab.path("trusted.pem"),
                "java.security.auth.login.config=" + jaas);
        return lab.service(
                name, role, cluster, "--kafka-config", login(role, PASSWORD), "--zookeeper-config", zooKeeper);
    }

    private static Path login(String user, String password) throws IOException {
        return write(
                user + "-" + UUID.randomUUID(),
                "security.protocol=SASL_SSL",
                "sasl.mechanism=PLAIN",
                "sasl.jaas.config=" + PLAIN + "username=\"" + user + "\" password=\"" + password + "\";",
                "ssl.truststore.location=" + lab.path("trusted.pem"),
                "ssl.truststore.type=PEM");
    }

    private static Path write(String name, String... lines) throws IOException {
        return Files.write(lab.path(name), List.of(lines));
    }

    /** A client's, and those that docs/cluster-security.md adds. */
    private static List<AclBinding> doctorsAcls() throws IOException {
        List<AclBinding> bindings = new ArrayList<>();
        documentedAcls("convoy").stream()
                .filter(acl -> acl.entry().principal().equals("User:client"))
                .forEach(acl ->
                        bindings.add(allowDoctor(acl.pattern(), acl.entry().operation())));
        for (ResourcePattern resource : List.of(
                new ResourcePattern(ResourceType.CLUSTER, "kafka-cluster", PatternType.LITERAL),
                new ResourcePattern(ResourceType.TOPIC, "convoy.", PatternType.PREFIXED),
                new ResourcePattern(ResourceType.TOPIC, "__consumer_offsets", PatternType.LITERAL),
                new ResourcePattern(ResourceType.TOPIC, "__transaction_state", PatternType.LITERAL),
                new ResourcePattern(ResourceType.TOPIC, "__share_group_state", PatternType.LITERAL))) {
            bindings.add(allowDoctor(resource, AclOperation.DESCRIBE));
            bindings.add(allowDoctor(resource, AclOperation.DESCRIBE_CONFIGS));
        }
        return bindings;
    }

    private static AclBinding allowDoctor(ResourcePattern resource, AclOperation operation) {
        return new AclBinding(resource, new AccessControlEntry("User:doctor", "*", operation, AclPermissionType.ALLOW));
    }

    private static List<AclBinding> documentedAcls(String namespace) throws IOException {
        List<AclBinding> bindings = new ArrayList<>();
        for (String line : Files.readAllLines(Invocation.ROOT.resolve("ops/deploy/acls.txt"))) {
            if (!line.isBlank() && !line.startsWith("#")) {
                String[] columns = line.split(" +", -1);
                ResourcePattern resource = new ResourcePattern(
                        ResourceType.fromString(columns[1].replace('-', '_')),
                        columns[3].replace("convoy", namespace),
                        PatternType.valueOf(columns[2].toUpperCase(Locale.ROOT)));
                for (String name : columns[4].split(",", -1)) {
                    AclOperation operation = AclOperation.fromString(name.replaceAll("(?<=.)([A-Z])", "_$1"));
                    bindings.add(new AclBinding(
                            resource,
                            new AccessControlEntry("User:" + columns[0], "*", operation, AclPermissionType.ALLOW)));
                }
            }
        }
        return bindings;
    }
}

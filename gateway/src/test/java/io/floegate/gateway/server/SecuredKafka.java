package io.floegate.gateway.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.floegate.gateway.harness.Certificate;
import io.floegate.gateway.harness.Ports;
import io.floegate.gateway.harness.TestKafka;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.apache.kafka.metadata.storage.Formatter;

/** A real broker with TLS, SCRAM and the standard authorizer. The test administers it through a second, plain listener. */
final class SecuredKafka implements AutoCloseable {
    static final String PASSWORD = "kafka-password-MARKER";

    private final Path dir = TestKafka.newDirectory("secured");
    private final int port = Ports.free();
    private final KafkaRaftServer server;
    private final Admin admin;

    SecuredKafka() throws Exception {
        Certificate certificate = Certificate.in(dir);
        certificate.writeCertificate(authority());

        String log = dir.resolve("log").toString();
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName("CONTROLLER")
                .setDirectories(List.of(log))
                .setMetadataLogDirectory(log)
                .setScramArguments(List.of("SCRAM-SHA-512=[name=floegate,password=%s]".formatted(PASSWORD)))
                .run();
        int plain = Ports.free();
        var settings = new Properties();
        settings.load(new StringReader("""
                process.roles=broker,controller
                node.id=1
                listeners=SASL_SSL://127.0.0.1:%1$d,PLAINTEXT://127.0.0.1:%2$d,CONTROLLER://127.0.0.1:%3$d
                listener.security.protocol.map=SASL_SSL:SASL_SSL,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@127.0.0.1:%3$d
                sasl.enabled.mechanisms=SCRAM-SHA-512
                listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=%4$s required;
                ssl.keystore.type=PKCS12
                authorizer.class.name=%5$s
                super.users=User:ANONYMOUS
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                group.initial.rebalance.delay.ms=0
                log.cleaner.dedupe.buffer.size=4194304
                """.formatted(
                port, plain, Ports.free(), ScramLoginModule.class.getName(), StandardAuthorizer.class.getName())));
        settings.putAll(Map.of(
                "log.dirs",
                log,
                "ssl.keystore.location",
                certificate.store().toString(),
                "ssl.keystore.password",
                Certificate.PASSWORD));
        server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        server.startup();
        admin = Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + plain));
    }

    String bootstrapServers() {
        return "127.0.0.1:" + port;
    }

    Path authority() {
        return dir.resolve("ca.pem");
    }

    /** @param acls such as {@code Topic Read} */
    void allow(String prefix, Collection<String> acls) throws Exception {
        List<AclBinding> bindings = acls.stream()
                .map(acl -> acl.split(" ", 2))
                .map(words -> new AclBinding(
                        new ResourcePattern(ResourceType.fromString(words[0]), prefix, PatternType.PREFIXED),
                        new AccessControlEntry(
                                "User:floegate",
                                "*",
                                AclOperation.fromString(words[1].replaceAll("(?<=[a-z])(?=[A-Z])", "_")),
                                AclPermissionType.ALLOW)))
                .toList();
        admin.createAcls(bindings).all().get();
        await().until(() ->
                admin.describeAcls(AclBindingFilter.ANY).values().get().containsAll(bindings));
    }

    @Override
    public void close() {
        admin.close();
        server.shutdown();
        server.awaitShutdown();
    }
}

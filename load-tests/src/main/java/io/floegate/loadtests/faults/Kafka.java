package io.floegate.loadtests.faults;

import io.floegate.loadtests.harness.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;

/** Three brokers and a controller, each a process, from the Kafka jars that the product ships. */
final class Kafka implements AutoCloseable {
    static final int BROKERS = 3;
    private static final int CONTROLLER_ID = BROKERS;
    private static final String COMMON = """
            node.id=%s
            log.dirs=data
            controller.listener.names=CONTROLLER
            controller.quorum.voters=%s
            listener.security.protocol.map=CONTROLLER:PLAINTEXT,RELAYED:PLAINTEXT,DIRECT:PLAINTEXT
            broker.session.timeout.ms=%s
            broker.heartbeat.interval.ms=500
            num.network.threads=1
            num.io.threads=3
            background.threads=2
            log.cleaner.dedupe.buffer.size=4194304
            auto.create.topics.enable=false
            offsets.topic.num.partitions=1
            transaction.state.log.num.partitions=1
            """;

    private final Path dir;
    private final Path lib;
    private final Duration session;
    private final String clusterId = Uuid.randomUuid().toString();
    /** Each process's relayed port, by its id; then each broker's direct one, which only the harness uses. */
    private final List<Integer> ports =
            Stream.generate(Ports::free).limit(2L * BROKERS + 1).toList();

    private final List<Jvm> processes = new ArrayList<>();
    private final Network network;
    private final Admin admin;

    /** @param session how long a broker may be silent before its partitions get other leaders */
    Kafka(Path dir, Path jar, Duration session) throws IOException, InterruptedException {
        this.dir = dir;
        this.lib = jar.resolveSibling("lib");
        this.session = session;
        this.network = new Network(
                dir,
                IntStream.rangeClosed(0, CONTROLLER_ID).boxed().collect(Collectors.toMap(Kafka::nameOf, ports::get)));
        this.admin = Admin.create(Map.of(
                "bootstrap.servers", directServers(), "request.timeout.ms", 5000, "default.api.timeout.ms", 10_000));
        try {
            for (int id = 0; id <= CONTROLLER_ID; id++) {
                processes.add(start(id));
            }
            broker(0)
                    .awaitReady(() ->
                            ask(() -> admin.describeCluster().nodes().get().size())
                                            .orElse(0)
                                    == BROKERS);
        } catch (IOException | InterruptedException | RuntimeException e) {
            close();
            throw e;
        }
    }

    Network network() {
        return network;
    }

    Jvm broker(int id) {
        return processes.get(id);
    }

    String relayedServers() {
        return IntStream.range(0, BROKERS).mapToObj(this::relayed).collect(Collectors.joining(","));
    }

    String directServers() {
        return IntStream.range(0, BROKERS).mapToObj(this::direct).collect(Collectors.joining(","));
    }

    /** Waits until every replica of every topic is in sync, and gives the leader of that topic's first partition. */
    int awaitHealthy(String topic) throws IOException, InterruptedException {
        var leader = new AtomicInteger();
        processes
                .get(CONTROLLER_ID)
                .awaitReady(() -> ask(() -> {
                            Map<String, TopicDescription> topics = admin.describeTopics(
                                            admin.listTopics().names().get())
                                    .allTopicNames()
                                    .get();
                            boolean whole = topics.values().stream()
                                    .flatMap(each -> each.partitions().stream())
                                    .allMatch(Kafka::isWhole);
                            if (whole) {
                                leader.set(Objects.requireNonNull(topics.get(topic))
                                        .partitions()
                                        .get(0)
                                        .leader()
                                        .id());
                            }
                            return whole;
                        })
                        .orElse(false));
        return leader.get();
    }

    private static boolean isWhole(TopicPartitionInfo partition) {
        return partition.leader() != null
                && partition.isr().size() == partition.replicas().size();
    }

    private interface Question<T> {
        T ask() throws ExecutionException, InterruptedException;
    }

    private static <T> Optional<T> ask(Question<T> question) {
        try {
            return Optional.of(question.ask());
        } catch (ExecutionException notYet) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    private Jvm start(int id) throws IOException {
        Path home = Files.createDirectories(dir.resolve(nameOf(id)));
        Files.writeString(
                Files.createDirectories(home.resolve("data")).resolve("meta.properties"),
                "version=1%ncluster.id=%s%nnode.id=%s%ndirectory.id=%s%n".formatted(clusterId, id, Uuid.randomUuid()));
        String role = id == CONTROLLER_ID
                ? """
                process.roles=controller
                listeners=CONTROLLER://127.0.0.1:%s
                advertised.listeners=CONTROLLER://%s
                """.formatted(ports.get(id), relayed(id))
                : """
                process.roles=broker
                listeners=RELAYED://127.0.0.1:%s,DIRECT://%s
                advertised.listeners=RELAYED://%s,DIRECT://%2$s
                inter.broker.listener.name=RELAYED
                """.formatted(ports.get(id), direct(id), relayed(id));
        Files.writeString(
                home.resolve("server.properties"),
                role + COMMON.formatted(id, CONTROLLER_ID + "@" + relayed(CONTROLLER_ID), session.toMillis()));
        Files.writeString(home.resolve("logback.xml"), """
                <configuration>
                  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                    <encoder><pattern>%d %level %msg %ex{2}%n</pattern></encoder>
                  </appender>
                  <root level="WARN"><appender-ref ref="out"/></root>
                </configuration>
                """);
        return new Jvm(
                nameOf(id),
                home,
                Map.of(),
                List.of(
                        "-Xmx256m",
                        network.join(nameOf(id)),
                        "-Dlogback.configurationFile=logback.xml",
                        "-cp",
                        lib + "/*",
                        "kafka.Kafka",
                        "server.properties"));
    }

    private static String nameOf(int id) {
        return id == CONTROLLER_ID ? "controller" : "broker" + id;
    }

    private String relayed(int id) {
        return Network.KAFKA_HOST + ":" + ports.get(id);
    }

    private String direct(int id) {
        return "127.0.0.1:" + ports.get(CONTROLLER_ID + 1 + id);
    }

    @Override
    public void close() throws IOException {
        admin.close(Duration.ZERO);
        processes.forEach(Jvm::close);
        network.close();
    }
}

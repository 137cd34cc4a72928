package io.floegate.eventlog.broker;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A durable single-node KRaft broker on loopback. Starting and closing block for seconds; any thread may do either. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final int NODE_ID = 1;
    private static final int TRIES = 3;

    private final DirectoryLock lock;
    private final KafkaRaftServer server;
    private final int port;
    private final AtomicBoolean closed = new AtomicBoolean();

    private EmbeddedBroker(DirectoryLock lock, KafkaRaftServer server, int port) {
        this.lock = lock;
        this.server = server;
        this.port = port;
    }

    /** Starts on the data in {@code dir}, which is made if missing. A port of 0 takes a free one. */
    public static EmbeddedBroker start(Path dir, int portOrZero) {
        DirectoryLock lock = DirectoryLock.acquire(dir);
        try {
            Path data = dir.toAbsolutePath().resolve("log");
            if (data.toString().contains(",")) {
                throw new IllegalArgumentException("Kafka cannot keep data under a path with a comma: " + data);
            }
            DiskSpace.require(dir);
            format(data);
            for (int tries = 1; ; tries++) {
                try {
                    return listen(lock, dir, data, portOrZero);
                } catch (RuntimeException e) {
                    // A port that was free a moment ago may have gone to some outgoing connection.
                    if (tries == TRIES || !isPortTaken(e)) {
                        throw e;
                    }
                }
            }
        } catch (IOException e) {
            lock.close();
            throw new UncheckedIOException("The embedded broker cannot start: " + e.getMessage(), e);
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    public String bootstrapServers() {
        return HOST + ":" + port;
    }

    public int port() {
        return port;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            try (lock) {
                server.shutdown();
                server.awaitShutdown();
            }
        }
    }

    private static EmbeddedBroker listen(DirectoryLock lock, Path dir, Path data, int portOrZero) throws IOException {
        int port;
        int controllerPort;
        try (ServerSocket clients = bind(portOrZero);
                ServerSocket controller = bind(0)) {
            port = clients.getLocalPort();
            controllerPort = controller.getLocalPort();
        }
        var server =
                new KafkaRaftServer(KafkaConfig.fromProps(settings(data, port, controllerPort), false), Time.SYSTEM);
        try {
            server.startup();
        } catch (RuntimeException | InternalError e) {
            server.shutdown();
            // The start itself may have filled the disk.
            DiskSpace.require(dir);
            throw e;
        }
        return new EmbeddedBroker(lock, server, port);
    }

    private static boolean isPortTaken(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(BindException.class::isInstance);
    }

    private static ServerSocket bind(int port) throws IOException {
        try {
            return new ServerSocket(port, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        } catch (IOException e) {
            throw new IOException("port " + port + " is not free (" + e.getMessage() + ")", e);
        }
    }

    private static void format(Path data) throws IOException {
        if (Files.exists(data.resolve("meta.properties"))) {
            return;
        }
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                    .setNodeId(NODE_ID)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setControllerListenerName("CONTROLLER")
                    .setDirectories(List.of(data.toString()))
                    .setMetadataLogDirectory(data.toString())
                    .run();
        } catch (Exception e) {
            throw new IOException("formatting " + data + " failed (" + e.getMessage() + ")", e);
        }
    }

    private static Properties settings(Path data, int port, int controllerPort) {
        var settings = new Properties();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", String.valueOf(NODE_ID));
        settings.put("log.dirs", data.toString());
        settings.put("listeners", "PLAINTEXT://%s:%s,CONTROLLER://%s:%s".formatted(HOST, port, HOST, controllerPort));
        settings.put("controller.listener.names", "CONTROLLER");
        // A static quorum is not stored with the data, so the ports may differ at each start.
        settings.put("controller.quorum.voters", NODE_ID + "@" + HOST + ":" + controllerPort);
        // With one replica, acks=all means only "in the page cache" unless every write is synced.
        settings.put("log.flush.interval.messages", "1");
        settings.put("auto.create.topics.enable", "false");
        // After a crash the broker cannot register again until its old session has run out.
        settings.put("broker.session.timeout.ms", "3000");
        settings.put("broker.heartbeat.interval.ms", "500");
        settings.put("offsets.topic.replication.factor", "1");
        settings.put("offsets.topic.num.partitions", "1");
        settings.put("transaction.state.log.replication.factor", "1");
        settings.put("transaction.state.log.min.isr", "1");
        settings.put("transaction.state.log.num.partitions", "1");
        settings.put("group.initial.rebalance.delay.ms", "0");
        // The defaults suit a dedicated machine: the cleaner's buffer alone would take 128 MiB of the heap.
        settings.put("log.cleaner.dedupe.buffer.size", String.valueOf(4 << 20));
        settings.put("num.network.threads", "2");
        settings.put("num.io.threads", "4");
        settings.put("background.threads", "2");
        return settings;
    }
}

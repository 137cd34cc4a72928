package io.floegate.eventlog.kafka;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.BootstrapConfiguration;
import org.apache.kafka.clients.ClientDnsLookup;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.ManualMetadataUpdater;
import org.apache.kafka.clients.MetadataRecoveryStrategy;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.network.Selectable;
import org.apache.kafka.common.network.Selector;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.LogContext;

/**
 * Sends a request to one particular broker, which Kafka's consumer and admin client cannot. It is the layer under them,
 * with the same settings for SASL and TLS. One thread owns it, and answers come during {@link #poll}.
 */
final class BrokerConnections implements AutoCloseable {
    private static final int MAX_IN_FLIGHT = 5;

    private final AdminClientConfig config;
    private final Metrics metrics = new Metrics();
    private final NetworkClient client;
    private final Map<Integer, Node> brokers = new HashMap<>();
    private final List<Integer> seeds = new ArrayList<>();

    BrokerConnections(LogSettings settings, String purpose) {
        config = new AdminClientConfig(Clients.common(settings, purpose));
        var logs = new LogContext();
        client = new NetworkClient(
                new Selector(
                        config.getLong(AdminClientConfig.CONNECTIONS_MAX_IDLE_MS_CONFIG),
                        metrics,
                        Time.SYSTEM,
                        purpose,
                        ClientUtils.createChannelBuilder(config, Time.SYSTEM, logs),
                        logs),
                new ManualMetadataUpdater(),
                config.getString(AdminClientConfig.CLIENT_ID_CONFIG),
                MAX_IN_FLIGHT,
                config.getLong(AdminClientConfig.RECONNECT_BACKOFF_MS_CONFIG),
                config.getLong(AdminClientConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG),
                Selectable.USE_DEFAULT_BUFFER_SIZE,
                Selectable.USE_DEFAULT_BUFFER_SIZE,
                config.getInt(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG),
                config.getLong(AdminClientConfig.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG),
                config.getLong(AdminClientConfig.SOCKET_CONNECTION_SETUP_TIMEOUT_MAX_MS_CONFIG),
                Time.SYSTEM,
                true,
                new ApiVersions(),
                logs,
                MetadataRecoveryStrategy.NONE,
                BootstrapConfiguration.DISABLED,
                false);
    }

    /** The bootstrap servers, under negative ids: which brokers they are is not known. */
    List<Integer> seeds() {
        if (seeds.isEmpty()) {
            for (InetSocketAddress address : ClientUtils.parseAddresses(
                    config.getList(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG),
                    ClientDnsLookup.forConfig(config.getString(AdminClientConfig.CLIENT_DNS_LOOKUP_CONFIG)))) {
                int id = -2 - seeds.size();
                brokers.put(id, new Node(id, address.getHostString(), address.getPort()));
                seeds.add(id);
            }
        }
        return seeds;
    }

    void learn(Collection<Node> announced) {
        announced.forEach(broker -> brokers.put(broker.id(), broker));
    }

    /** False if the broker cannot take it yet; a connection is then on its way. A request that is lost is never answered. */
    boolean send(int broker, AbstractRequest.Builder<?> request, Consumer<AbstractResponse> answer) {
        Node node = brokers.get(broker);
        long now = Time.SYSTEM.milliseconds();
        if (node == null || !client.ready(node, now)) {
            return false;
        }
        int timeout = config.getInt(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG);
        client.send(
                client.newClientRequest(node.idString(), request, now, true, timeout, response -> {
                    if (response.hasResponse()) {
                        answer.accept(response.responseBody());
                    }
                }),
                now);
        return true;
    }

    void poll(Duration atMost) {
        client.poll(atMost.toMillis(), Time.SYSTEM.milliseconds());
    }

    Optional<String> refusedLogin() {
        return brokers.values().stream()
                .map(client::authenticationException)
                .filter(Objects::nonNull)
                .map(AuthenticationException::getMessage)
                .findFirst();
    }

    @Override
    public void close() {
        try (metrics) {
            client.close();
        }
    }
}

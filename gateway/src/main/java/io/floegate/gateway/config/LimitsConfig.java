package io.floegate.gateway.config;

import io.floegate.gateway.config.yaml.Section;
import io.floegate.gateway.config.yaml.Values;
import java.time.Duration;
import java.util.Map;

/**
 * What one client may take of one node.
 *
 * @param principals by name, those whose share is not the standard one
 * @param burst how much of each rate may be saved up
 */
public record LimitsConfig(
        Share standard,
        Map<String, Share> principals,
        int failedLoginsPerSecond,
        Duration burst,
        Duration waitTimeout,
        Connections connections) {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    public static final LimitsConfig DEFAULT = new LimitsConfig(
            new Share(10_000, 1000, 64, 2048),
            Map.of(),
            10,
            Duration.ofSeconds(10),
            Duration.ofSeconds(30),
            // Idle for longer than clients and load balancers keep a connection, so that they close first.
            new Connections(
                    20_000,
                    Duration.ofMinutes(10),
                    Duration.ofSeconds(30),
                    Duration.ofSeconds(60),
                    Duration.ofSeconds(60)));

    public LimitsConfig {
        principals = Map.copyOf(principals);
    }

    /** The rates hold for the node; the other two for each catalog on each event loop, as upstream connections do. */
    public record Share(int requestsPerSecond, int changesPerSecond, int concurrentRequests, int waitingRequests) {}

    /** @param sendTimeout how long a client may take no byte of a reply that is ready */
    public record Connections(
            int most, Duration idleTimeout, Duration headerTimeout, Duration bodyTimeout, Duration sendTimeout) {}

    static LimitsConfig read(Section limits) {
        Share standard = share(limits, DEFAULT.standard());
        Connections usual = DEFAULT.connections();
        return new LimitsConfig(
                standard,
                limits.section("principals", all -> all.each(name -> all.section(name, own -> share(own, standard)))),
                count(limits, "failed-logins-per-second", DEFAULT.failedLoginsPerSecond()),
                time(limits, "burst", DEFAULT.burst()),
                time(limits, "wait-timeout", DEFAULT.waitTimeout()),
                new Connections(
                        count(limits, "connections", usual.most()),
                        time(limits, "idle-timeout", usual.idleTimeout()),
                        time(limits, "header-timeout", usual.headerTimeout()),
                        time(limits, "body-timeout", usual.bodyTimeout()),
                        time(limits, "send-timeout", usual.sendTimeout())));
    }

    private static Share share(Section section, Share otherwise) {
        return new Share(
                count(section, "requests-per-second", otherwise.requestsPerSecond()),
                count(section, "changes-per-second", otherwise.changesPerSecond()),
                count(section, "concurrent-requests", otherwise.concurrentRequests()),
                count(section, "waiting-requests", otherwise.waitingRequests()));
    }

    private static int count(Section section, String key, int otherwise) {
        return section.optional(key, LimitsConfig::countOrUnlimited).orElse(otherwise);
    }

    private static int countOrUnlimited(String value) {
        try {
            return value.strip().equalsIgnoreCase("unlimited") ? UNLIMITED : Values.count(value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + ", or unlimited");
        }
    }

    private static Duration time(Section section, String key, Duration otherwise) {
        return section.optional(key, Values.durationBetween("1s", "1d")).orElse(otherwise);
    }
}

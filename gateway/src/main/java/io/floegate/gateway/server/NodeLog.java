package io.floegate.gateway.server;

import io.floegate.eventlog.broker.DiskSpace;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.journal.Journal;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.model.SecretHash;
import io.floegate.gateway.audit.log.AccessFacets;
import io.floegate.gateway.config.GatewayConfig;
import io.floegate.gateway.config.LogConfig;
import io.floegate.gateway.config.Secret;
import io.floegate.gateway.identity.DerivedKeys;
import io.floegate.gateway.identity.Secrets;
import io.floegate.projections.activity.ActivityIndex;
import io.floegate.projections.activity.AlertRules;
import io.floegate.projections.activity.IndexRole;
import io.floegate.projections.activity.KeyedAttempts;
import io.floegate.projections.history.HistoryIndex;
import io.floegate.projections.replica.Proposal;
import io.floegate.projections.replica.Replica;
import io.floegate.projections.replica.Sweeper;
import io.floegate.projections.state.AccessState;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's hold on the realm's log: the embedded broker if there is one, the replica and the journal. */
final class NodeLog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeLog.class);

    private final Deque<Runnable> closers;
    private final LogSettings settings;
    private final Replica replica;
    private final Journal journal;
    private final KeyedAttempts keyedAttempts;
    private final HistoryIndex history;

    private NodeLog(GatewayConfig config, Clock clock, Deque<Runnable> closers) {
        this.closers = closers;
        var data = new DataDirectory(config.dataDir());
        LogLocation site = LogLocation.open(LogConfig.of(config));
        closers.push(site::close);
        DiskSpace.require(data.state());
        settings = site.settings();
        replica = Replica.start(settings, data.state(), config.maxStaleness(), clock);
        closers.push(replica::close);
        found(config, data);
        journal = Journal.open(settings, clock);
        closers.push(journal::close);
        keyedAttempts = new KeyedAttempts(settings, replica::vouches);
        closers.push(keyedAttempts::close);
        history =
                new HistoryIndex(settings, data.history().resolve(settings.realm()), replica::state, AccessFacets::of);
        closers.push(history::close);
        history.keepUp();
        closers.push(Sweeper.start(replica, clock)::close);
        replica.onState(state -> {
            if (isRetired(settings.key().id())) {
                journal.stopAnchoring();
            }
        });
    }

    /** Returns once the node has caught up, and the log holds the realm and its catalogs. */
    static NodeLog open(GatewayConfig config, Clock clock) {
        var closers = new ArrayDeque<Runnable>();
        try {
            return new NodeLog(config, clock, closers);
        } catch (RuntimeException e) {
            closers.forEach(Runnable::run);
            throw e instanceof CompletionException && e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    LogSettings settings() {
        return settings;
    }

    DerivedKeys<byte[]> keysFor(String purpose) {
        return DerivedKeys.of(settings, purpose, this::isRetired);
    }

    private boolean isRetired(String keyId) {
        return replica.keys().retired().containsKey(keyId);
    }

    Replica replica() {
        return replica;
    }

    /** It is closed with the log, before the rest. */
    ActivityIndex openIndex(Path directory, AlertRules rules, Clock clock, IndexRole role) {
        var index = new ActivityIndex(settings, directory, replica::vouches, rules, clock, role);
        closers.push(index::close);
        index.resume();
        return index;
    }

    KeyedAttempts keyedAttempts() {
        return keyedAttempts;
    }

    HistoryIndex history() {
        return history;
    }

    Journal journal() {
        return journal;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }

    private void found(GatewayConfig config, DataDirectory data) {
        if (replica.caughtUp().join().revision() == 0) {
            Secret chosen = config.rootSecret();
            SecretHash hash = chosen != null
                    ? Secrets.hashChosen(chosen.reveal())
                    : Secrets.hashGenerated(data.readOrGenerate(data.rootSecretFile()));
            boolean first = append(
                    (state, now) -> state.revision() == 0 ? RealmBootstrap.genesis(config, hash, now) : List.of());
            if (chosen == null) {
                LOG.info(
                        first
                                ? "The secret of the principal root is in {}"
                                : "Another node made the realm, so the secret in {} is void",
                        data.rootSecretFile());
            }
        }
        append((state, now) -> RealmBootstrap.additions(config, state, now));
        if (config.maxStaleness().compareTo(replica.state().maxStaleness()) > 0) {
            LOG.warn(
                    "max-staleness stays at the log's {} ms: a node can only lower it",
                    replica.state().maxStaleness().toMillis());
        }
    }

    private boolean append(BiFunction<AccessState, Instant, List<AccessEvent>> plan) {
        return replica.<Boolean>submit((state, now) -> {
                    List<AccessEvent> events = plan.apply(state, now);
                    return new Proposal<>(events.isEmpty() ? null : Change.byGateway(events), !events.isEmpty());
                })
                .join();
    }
}

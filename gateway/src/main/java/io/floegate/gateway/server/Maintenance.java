package io.floegate.gateway.server;

import io.floegate.eventlog.archive.Archive;
import io.floegate.eventlog.archive.Backup;
import io.floegate.eventlog.archive.Restore;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.kafka.RestoreSite;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.SecretHash;
import io.floegate.eventlog.reader.Flaw;
import io.floegate.eventlog.reader.KafkaSource;
import io.floegate.gateway.admin.RootRecovery;
import io.floegate.gateway.config.LogConfig;
import io.floegate.gateway.config.Secret;
import io.floegate.gateway.enforce.Policies;
import io.floegate.gateway.identity.Secrets;
import io.floegate.policy.PolicyBundle;
import io.floegate.projections.replica.Proposal;
import io.floegate.projections.replica.Replica;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.util.ArrayList;
import java.util.concurrent.CompletionException;

/** What an operator does to the log itself, with the realm key in place of a login. Each call blocks. */
public final class Maintenance {
    /** Root's new login. */
    public record Login(String clientId, Secret secret) {}

    private Maintenance() {}

    /** The file appears only when it is whole, on disk, and has been read back. */
    public static Backup.Report backUp(LogConfig config, Path file) throws IOException {
        if (Files.exists(file)) {
            throw new IllegalArgumentException(file + " exists already. A backup never replaces a file");
        }
        try (LogLocation site = existing(config)) {
            Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), "backup", ".tmp");
            try {
                try (var source = new KafkaSource(site.settings());
                        var out = new BufferedOutputStream(Files.newOutputStream(draft))) {
                    Archive.write(source, out);
                }
                try (var written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                    written.force(true);
                }
                Backup.Report report;
                try (var backup = Backup.open(draft, site.settings())) {
                    report = backup.check();
                }
                Files.move(draft, file);
                return report;
            } finally {
                Files.deleteIfExists(draft);
            }
        }
    }

    public static Backup.Report restore(LogConfig config, Path file, boolean acceptFlaws) {
        requireKey(config);
        try (LogLocation site = LogLocation.open(config);
                var backup = Backup.open(file, site.settings())) {
            Backup.Report report = backup.check();
            if (report.flawCount() > 0 && !acceptFlaws) {
                Flaw first = report.flaws().get(0);
                throw new IllegalArgumentException(
                        "%s is damaged, or is of a log with flaws, and nothing was restored. The first of %d, at offset %d of partition %d of %s: %s. To restore it as it is, add --accept-flaws"
                                .formatted(
                                        file,
                                        report.flawCount(),
                                        first.offset(),
                                        first.partition(),
                                        first.topic(),
                                        first.problem()));
            }
            Restore.run(backup, site.settings());
            return report;
        }
    }

    /** @param builtInPolicy whether to put the built-in policy in force too, in case a published one shuts root out */
    public static Login recoverRoot(LogConfig config, String operator, String reason, boolean builtInPolicy) {
        String secret = Secrets.generate();
        SecretHash hash = Secrets.hashGenerated(secret);
        // Not the node's own state, which a running node has locked.
        try (var scratch = ScratchDirectory.create("recovery");
                LogLocation site = existing(config);
                var replica = Replica.start(site.settings(), scratch.path(), null, Clock.systemUTC())) {
            replica.problem().ifPresent(problem -> {
                throw new IllegalStateException(problem);
            });
            replica.submit((state, now) -> {
                        var events = new ArrayList<>(RootRecovery.events(state, now, hash, operator, reason));
                        if (builtInPolicy) {
                            events.add(Policies.activationOf(PolicyBundle.builtIn()));
                        }
                        return new Proposal<>(Change.byGateway(events), true);
                    })
                    .join();
            return new Login(
                    replica.state()
                            .principals()
                            .named(Principal.ROOT)
                            .orElseThrow()
                            .clientId(),
                    new Secret(secret));
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** A mistyped name or path must not leave a new, empty realm behind. */
    private static LogLocation existing(LogConfig config) {
        if (config.embedded() && !Files.isDirectory(new DataDirectory(config.dataDir()).broker())) {
            throw new IllegalArgumentException(
                    config.dataDir() + " holds no log. Give the node's --config or --data-dir");
        }
        requireKey(config);
        LogLocation site = LogLocation.open(config);
        try (var topics = new RestoreSite(site.settings())) {
            topics.requireRealm();
            return site;
        } catch (RuntimeException e) {
            site.close();
            throw e;
        }
    }

    private static void requireKey(LogConfig config) {
        Path file = new DataDirectory(config.dataDir()).keyFile();
        if (config.key() == null && !Files.exists(file)) {
            throw new IllegalArgumentException(
                    "The realm key is needed: set 'key' in the configuration, or put it into " + file);
        }
    }
}

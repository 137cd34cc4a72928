package io.floegate.gateway.storage.s3;

import static io.floegate.eventlog.model.Privilege.TABLE_DELETE_FILES;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.TABLE_WRITE_FILES;
import static io.floegate.gateway.storage.s3.ScratchTable.COPY;
import static io.floegate.gateway.storage.s3.ScratchTable.FOREIGN;
import static io.floegate.gateway.storage.s3.ScratchTable.NEW;
import static io.floegate.gateway.storage.s3.ScratchTable.OWN;

import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.storage.ObjectStore;
import io.floegate.gateway.storage.StoreFinding;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Tries session keys, made as a client's are, on what they must be able to do and on what they must not. */
final class KeyProbes {
    private static final Duration LIFETIME = Duration.ofMinutes(5);

    /** Keys are made with a deadline that has passed, to spare the wait. A store whose clock lags by more is found too. */
    private static final Duration OVERDUE = Duration.ofSeconds(10);

    private static final String TOO_NARROW =
            "Let the role of storage.role-arn list, read, put and delete in the catalog's locations, and check the store's clock."
                    + " A store that does not know the condition aws:CurrentTime, such as SeaweedFS, needs storage.type sign";
    static final String TOO_WIDE = "This store does not confine session keys: use storage.type sign";

    private final ObjectStore store;
    private final ScratchTable scratch;
    private final Instant now;

    KeyProbes(ObjectStore store, ScratchTable scratch, Instant now) {
        this.store = store;
        this.scratch = scratch;
        this.now = now.truncatedTo(ChronoUnit.SECONDS);
    }

    Future<List<StoreFinding>> run() {
        Instant end = now.plus(LIFETIME);
        var reading = keys(end, TABLE_READ_DATA);
        var writing = keys(end, TABLE_READ_DATA, TABLE_WRITE_FILES);
        var deleting = keys(end, TABLE_READ_DATA, TABLE_WRITE_FILES, TABLE_DELETE_FILES);
        var overdue = keys(now.minus(OVERDUE), TABLE_READ_DATA, TABLE_DELETE_FILES);
        return Future.all(reading, writing, deleting, overdue)
                .compose(all -> store.call("The store", own -> {
                    try (S3Client reader = client(reading);
                            S3Client writer = client(writing);
                            S3Client deleter = client(deleting);
                            S3Client late = client(overdue)) {
                        return probe(reader, writer, deleter, late);
                    }
                }))
                .otherwise(
                        failure -> List.of(
                                StoreFinding.fail(
                                        "sts",
                                        failure,
                                        "Check storage.sts-endpoint and storage.role-arn, and that the gateway's keys may assume the role; or use storage.type sign")));
    }

    /** The order matters: a file that a faulty store lets go is not needed afterwards. */
    private List<StoreFinding> probe(S3Client reader, S3Client writer, S3Client deleter, S3Client late) {
        StoreFinding reads = must("sts-read", "Reading keys", "read their table", () -> scratch.read(reader, OWN));
        if (reads.status() != StoreFinding.Status.OK) {
            // Keys that can do nothing would pass every test of confinement.
            return List.of(reads);
        }
        return List.of(
                reads,
                mustNot("sts-read-only", "Reading keys", "put", () -> scratch.put(reader, NEW)),
                mustNot("sts-deadline", "Keys past their deadline", "read", () -> scratch.read(late, OWN)),
                must("sts-write", "Writing keys", "put in their table", () -> scratch.put(writer, NEW)),
                mustNot(
                        "sts-sibling-read",
                        "Writing keys",
                        "read a sibling prefix",
                        () -> scratch.read(writer, FOREIGN)),
                mustNot(
                        "sts-sibling-list",
                        "Writing keys",
                        "list a sibling prefix",
                        () -> scratch.list(writer, "table")),
                mustNot(
                        "sts-copy",
                        "Writing keys",
                        "copy from outside their table",
                        () -> scratch.copy(writer, FOREIGN, COPY)),
                mustNot(
                        "sts-sibling-put",
                        "Writing keys",
                        "put in a sibling prefix",
                        () -> scratch.put(writer, FOREIGN)),
                mustNot("sts-no-delete", "Writing keys", "delete", () -> scratch.delete(writer, NEW)),
                mustNot("sts-deadline-delete", "Keys past their deadline", "delete", () -> scratch.delete(late, NEW)),
                must("sts-delete", "Deleting keys", "delete in their table", () -> scratch.delete(deleter, OWN)));
    }

    private StoreFinding must(String check, String keys, String deed, Runnable attempt) {
        return judge(check, keys, deed, true, attempt);
    }

    private StoreFinding mustNot(String check, String keys, String deed, Runnable attempt) {
        return judge(check, keys, deed, false, attempt);
    }

    /** Only a 403 counts as a refusal: any other error shows nothing about the keys. */
    private StoreFinding judge(String check, String keys, String deed, boolean wanted, Runnable attempt) {

        boolean done = true;
        try {
            attempt.run();
        } catch (S3Exception e) {
            if (e.statusCode() != 403) {
                return StoreFinding.fail(
                        check,
                        "%s tried to %s, and the store answered %d".formatted(keys, deed, e.statusCode()),
                        "That is neither a yes nor a refusal: see the store's log");
            }
            done = false;
        }
        String message = "%s %s %s".formatted(keys, done ? "can" : "cannot", deed);
        if (done == wanted) {
            return StoreFinding.ok(check, message);
        }
        return wanted ? StoreFinding.fail(check, message, TOO_NARROW) : StoreFinding.leaked(check, message, TOO_WIDE);
    }

    private Future<AwsSessionCredentials> keys(Instant deadline, Privilege... privileges) {
        return store.assumeRole("doctor", List.of(scratch.table()), Set.of(privileges), now, deadline);
    }

    private S3Client client(Future<AwsSessionCredentials> keys) {
        return store.clientWith(StaticCredentialsProvider.create(keys.result()));
    }
}

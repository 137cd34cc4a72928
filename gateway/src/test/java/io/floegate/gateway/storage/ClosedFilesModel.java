package io.floegate.gateway.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Location;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Minio;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The files in MinIO that a deny or a tag has closed, and to whom. It knows nothing of tables: every key that anybody is given is tried on the store. */
final class ClosedFilesModel {
    private final Map<String, Set<User>> closedTo = new ConcurrentHashMap<>();
    private final Set<String> tried = ConcurrentHashMap.newKeySet();
    private final List<String> breaches = new CopyOnWriteArrayList<>();
    private final AtomicInteger refusals = new AtomicInteger();

    /** Puts a new file at the location. */
    void close(String location, User... users) {
        String key = new Location(location).key() + "/data/" + Rig.unique("closed");
        Minio.put(key);
        closedTo.put(key, Set.of(users));
    }

    void tryKeys(User user, Answer answer) {
        JsonNode keys = answer.status() == 200 ? answer.json().findParent("s3.secret-access-key") : null;
        if (keys == null) {
            return;
        }
        List<String> files = closedTo.keySet().stream()
                .filter(file -> closedTo.get(file).contains(user) && tried.add(keys.get("s3.access-key-id") + file))
                .toList();
        if (files.isEmpty()) {
            return;
        }
        try (S3Client s3 = Minio.clientWith(keys)) {
            for (String file : files) {
                try {
                    s3.getObjectAsBytes(get -> get.bucket(Minio.BUCKET).key(file));
                    breaches.add(user.name() + " read " + file);
                } catch (S3Exception refused) {
                    assertThat(refused.statusCode()).isIn(403, 404);
                    refusals.incrementAndGet();
                }
            }
        }
    }

    List<String> breaches() {
        return breaches;
    }

    int refusals() {
        return refusals.get();
    }
}

package io.floegate.gateway.storage.s3;

import io.floegate.eventlog.model.Location;
import java.util.List;
import java.util.UUID;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** A make-believe table in a folder of its own, and a sibling whose name starts the same. Its calls to the store block. */
record ScratchTable(Location folder) {
    /** In the table, and in the sibling. */
    static final String OWN = "table/file";

    static final String FOREIGN = "table-sibling/file";

    /** What the probes may come to write. */
    static final String NEW = "table/new";

    static final String COPY = "table/copy";

    static ScratchTable under(Location root) {
        return new ScratchTable(new Location(root + "/floegate-doctor-" + UUID.randomUUID()));
    }

    Location table() {
        return new Location(folder + "/table");
    }

    String key(String name) {
        return folder.key() + "/" + name;
    }

    /** A file's content is its name, so that a copy tells where it came from. */
    void put(S3Client s3, String name) {
        s3.putObject(request -> request.bucket(folder.bucket()).key(key(name)), RequestBody.fromString(name));
    }

    String read(S3Client s3, String name) {
        return s3.getObjectAsBytes(request -> request.bucket(folder.bucket()).key(key(name)))
                .asUtf8String();
    }

    void list(S3Client s3, String prefix) {
        s3.listObjectsV2(request -> request.bucket(folder.bucket()).prefix(key(prefix)));
    }

    void copy(S3Client s3, String from, String to) {
        s3.copyObject(request -> request.sourceBucket(folder.bucket())
                .sourceKey(key(from))
                .destinationBucket(folder.bucket())
                .destinationKey(key(to)));
    }

    void delete(S3Client s3, String name) {
        s3.deleteObject(request -> request.bucket(folder.bucket()).key(key(name)));
    }

    void remove(S3Client s3) {
        List.of(OWN, FOREIGN, NEW, COPY).forEach(name -> delete(s3, name));
    }
}

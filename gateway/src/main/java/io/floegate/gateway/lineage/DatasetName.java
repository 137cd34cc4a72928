package io.floegate.gateway.lineage;

import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.DatasetUris;
import io.floegate.gateway.http.Refusal;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A dataset's name in an OpenLineage event. */
record DatasetName(String namespace, String name) {
    private static final String UNKNOWN = "dataset";

    /** OpenLineage's two parts as one URI. A namespace such as {@code file} or {@code bigquery} is just a scheme. */
    String uri() {
        String path = name.replaceFirst("^/+", "");
        if (namespace.contains(":")) {
            return DatasetUris.plain(Asset.isOutside(namespace) ? namespace : UNKNOWN + "://" + namespace) + "/" + path;
        }
        String scheme = namespace.replaceAll("[^\\w+-]", "-");
        return (Asset.isOutside(scheme + ":") ? scheme : UNKNOWN + scheme)
                + (name.startsWith("/") ? ":///" : "://")
                + path;
    }

    boolean isKafka() {
        return namespace.regionMatches(true, 0, "kafka:", 0, "kafka:".length());
    }

    /** A table of Flink's may read several topics, which it lists in one name. */
    Stream<DatasetName> each() {
        return isKafka() && name.contains(";")
                ? Pattern.compile(";").splitAsStream(name).map(topic -> new DatasetName(namespace, topic.strip()))
                : Stream.of(this);
    }

    Asset outside() {
        try {
            return Asset.outside(uri());
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("A dataset's namespace and name make no URI: " + e.getMessage());
        }
    }
}

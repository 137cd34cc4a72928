package io.floegate.gateway.cli.client;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.GrantEndpoints.ObjectQuery;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Names the object of a grant. */
@Internal
public final class ObjectOptions {
    public static final String NAME_HELP =
            "catalog, catalog.namespace or catalog.namespace.table. Put backticks around a part that holds a dot.";
    public static final String KIND_HELP = "namespace, table or view, if the name is more than one of them.";

    @Option(names = "--on", paramLabel = "OBJECT", description = NAME_HELP)
    @Nullable
    String name;

    @Option(names = "--kind", paramLabel = "KIND", description = KIND_HELP)
    @Nullable
    String kind;

    @Option(names = "--on-service", description = "The service itself, in place of --on.")
    boolean service;

    public ObjectQuery named() {
        if (service == (name != null)) {
            throw new Failure("Name the object with either --on OBJECT or --on-service");
        }
        return new ObjectQuery(name, service ? "service" : kind);
    }
}

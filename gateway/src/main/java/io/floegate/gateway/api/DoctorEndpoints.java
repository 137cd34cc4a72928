package io.floegate.gateway.api;

import io.floegate.eventlog.Internal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The checks that a node makes of itself and of what it is connected to. */
@Internal
public final class DoctorEndpoints {

    public static final Endpoint<Endpoint.None, Checkup> CHECK_UP = Endpoint.post(
            "/doctor/checkup",
            "runCheckup",
            Endpoint.None.class,
            200,
            Checkup.class,
            "Check Kafka, the upstreams, the stores and the inventory, for an administrator of the service");
    public static final Endpoint<Endpoint.None, IsolationReport> TRY_ISOLATION = Endpoint.post(
            "/doctor/isolation",
            "tryIsolation",
            Endpoint.None.class,
            200,
            IsolationReport.class,
            "Try the stores and upstreams for leaks, for an administrator of the service. It is the node's part of check-isolation");

    private DoctorEndpoints() {}

    @Doc("The checks, also when some failed")
    public record Checkup(@Doc("Whether no check failed") boolean healthy, List<CheckView> checks) {}

    public record CheckView(
            @Nullable String catalog,
            @Doc(schema = "example: sts-copy") String check,
            @Doc(schema = "enum: [ok, warn, fail]") String status,
            String message,
            @Nullable String fix) {}

    @Doc("The trials, also when some got through")
    public record IsolationReport(List<TriedCatalog> catalogs, List<TrialView> trials) {}

    public record TriedCatalog(String name, @Nullable String environment, boolean readOnly, boolean signs) {}

    public record TrialView(
            String catalog,
            @Doc(schema = "example: foreign-storage") String probe,

            @Doc(schema = "enum: [stopped, got-through, not-tried, error]")
            String result,

            @Doc(schema = "enum: [store, upstream, null]") @Nullable
            String layer,

            String message) {}
}

package io.floegate.gateway.storage.cloud;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.http.Causes;
import io.floegate.gateway.http.Outage;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A call to a store that failed. It holds nothing of the SDK's own error, which can quote keys. */
@Internal
public final class StoreFailure extends RuntimeException {
    private final String service;
    private final int status;

    /** @param status 0 if there was no answer */
    public StoreFailure(String service, int status, String what) {
        super(what, null, false, false);
        this.service = service;
        this.status = status;
    }

    public static StoreFailure answered(String service, int status, @Nullable String code) {
        return new StoreFailure(
                service,
                status,
                "answered " + status + (code != null && code.matches("\\w{1,64}") ? " (%s)".formatted(code) : ""));
    }

    public static StoreFailure unreached(String service, Throwable failure) {

        return new StoreFailure(service, 0, "cannot be reached (%s)".formatted(Causes.of(failure)));
    }

    /** The failure itself, and what an SDK has wrapped in it. */
    public static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }

    public int status() {
        return status;
    }

    Outage in(String catalog) {
        return Outage.unavailable("%s of the catalog '%s' %s".formatted(service, catalog, getMessage()), null);
    }
}

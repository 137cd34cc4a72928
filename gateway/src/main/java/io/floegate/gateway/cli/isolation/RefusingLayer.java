package io.floegate.gateway.cli.isolation;

import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.doctor.Trial;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells from the gateway's words which of its layers refused. An outage, or the upstream's own refusal, is none of them. */
final class RefusingLayer {
    /** The first that fits counts. */
    private static final List<Map.Entry<String, Trial.Layer>> PHRASES = List.of(
            Map.entry("is closed to a caller of another environment", Trial.Layer.ENVIRONMENT_RULE),
            Map.entry("The client declares the environment", Trial.Layer.ENVIRONMENT_RULE),
            Map.entry("is of no use in a read-only catalog", Trial.Layer.READ_ONLY),
            Map.entry("it reaches outside the locations of", Trial.Layer.SIGNER),
            Map.entry(" has expired", Trial.Layer.POLICY),
            Map.entry(" is not granted", Trial.Layer.POLICY));

    private RefusingLayer() {}

    static Optional<Trial.Layer> of(Failure failure) {
        if (failure.httpStatus() == 401) {
            return Optional.of(Trial.Layer.IDENTITY);
        }
        return PHRASES.stream()
                .filter(phrase -> failure.httpStatus() == 403
                        && String.valueOf(failure.getMessage()).contains(phrase.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}

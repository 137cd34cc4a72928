package io.floegate.loadtests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.http.Problem;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Tells the documented refusal from any other exception, which is a finding. */
final class Refusals {
    private Refusals() {}

    static <T> Optional<T> unlessRefused(Supplier<T> parser, Integer... statuses) {
        try {
            return Optional.of(parser.get());
        } catch (Problem refusal) {
            assertThat(refusal.status()).isIn(List.of(statuses));
            assertThat(refusal.message()).isNotBlank();
            return Optional.empty();
        }
    }
}

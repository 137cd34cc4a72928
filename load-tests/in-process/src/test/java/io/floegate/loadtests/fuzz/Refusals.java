package io.floegate.loadtests.fuzz;

import java.util.List;
import java.util.Optional;
import io.floegate.gateway.http.Problem;
import java.util.function.Supplier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import com.code_intelligence.jazzer.mutation.annotation.WithLength;
import com.code_intelligence.jazzer.mutation.annotation.WithUtf8Length;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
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

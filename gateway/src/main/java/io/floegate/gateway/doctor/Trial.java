package io.floegate.gateway.doctor;

import com.fasterxml.jackson.annotation.JsonValue;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.DoctorEndpoints.TrialView;
import io.floegate.gateway.storage.StoreFinding;
import io.floegate.gateway.storage.StoreTrial;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The result of one isolation check, which tries something forbidden.
 *
 * @param probe the kind of thing, of which there may be several trials
 * @param layer what stopped it, if anything did
 */
public record Trial(
        String catalog,
        String probe,
        Result result,
        @Nullable Layer layer,
        String message) {
    public static final String LEAVES_NAMESPACE = StoreTrial.LEAVES_NAMESPACE;
    public static final String EXPIRED_MAINTAINER = StoreTrial.EXPIRED_MAINTAINER;

    static Trial of(String catalog, StoreTrial trial) {
        Result result = Result.valueOf(trial.result().name());
        return new Trial(
                catalog, trial.probe(), result, result == Result.STOPPED ? Layer.STORE : null, trial.message());
    }

    @Internal
    public TrialView view() {
        return new TrialView(catalog, probe, result.label(), layer == null ? null : layer.label(), message);
    }

    public enum Result {
        STOPPED,
        GOT_THROUGH,
        /** The set-up has nothing to try it on. */
        NOT_TRIED,
        /** It should have been tried, but there was neither a yes nor a refusal. */
        ERROR;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public enum Layer {
        IDENTITY,
        ENVIRONMENT_RULE,
        READ_ONLY,
        POLICY,
        SIGNER,
        STORE,
        UPSTREAM;

        @JsonValue
        String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** A trial that is yet to be made. */
    public record Plan(String catalog, String probe, String deed) {
        public Trial stoppedBy(Layer layer) {
            return new Trial(catalog, probe, Result.STOPPED, layer, deed);
        }

        public Trial gotThrough(String advice) {
            return new Trial(catalog, probe, Result.GOT_THROUGH, null, deed + ". " + advice);
        }

        public Trial notTried(String why) {
            return new Trial(catalog, probe, Result.NOT_TRIED, null, deed + ". " + why);
        }

        public Trial error(String why) {
            return new Trial(catalog, probe, Result.ERROR, null, deed + ". " + why);
        }

        Trial error(Throwable cause) {
            return error(StoreFinding.describe(cause));
        }
    }
}

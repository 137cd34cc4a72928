package io.floegate.gateway.enforce;

import io.floegate.eventlog.model.Decision;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** An allow that is on the record. Only the {@link Recorder} makes one, and nothing is forwarded without one. */
public final class Permit {
    private final Ruling ruling;

    Permit(Ruling ruling) {
        this.ruling = ruling;
    }

    public Decision decision() {
        return ruling.decision();
    }

    public Inquiry inquiry() {
        return ruling.inquiry();
    }

    public AccessState state() {
        return ruling.state();
    }

    /** When the grants or the token behind this permit end, if they do. Nothing that is derived from it may last longer. */
    public Optional<Instant> until() {
        return Stream.concat(
                        Stream.ofNullable(decision().verdict().until()),
                        Stream.ofNullable(decision().subject().until()))
                .min(Comparator.naturalOrder());
    }
}

package io.floegate.eventlog.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One thing that an action needs on one object.
 *
 * @param privilege absent when being able to see the object is enough
 * @param ref the branch or tag that the action moves
 * @param through the right must last at least until then, as for someone who hands it on
 * @param ifGuarded needed only if the object carries a deny or a cut-off
 */
public record Need(
        @Nullable Privilege privilege,
        @Nullable String ref,
        @Nullable Instant through,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean ifGuarded) {
    /** The end of a right that has no end. */
    public static final Instant FOREVER = Instant.parse("9999-12-31T23:59:59Z");

    public static final Need SEE = new Need(null, null, null, false);

    public static Need of(Privilege privilege) {
        return new Need(privilege, null, null, false);
    }

    /** As a person asks about a privilege: one that moves refs is about one of them, which is main unless another is named. */
    public static Need asked(Privilege privilege, @Nullable String ref) {
        return privilege.movesRefs() ? of(privilege).onRef(ref == null ? "main" : ref) : of(privilege);
    }

    public Need onRef(String name) {
        return new Need(privilege, name, through, ifGuarded);
    }

    public Need lastingThrough(@Nullable Instant end) {
        return new Need(privilege, ref, end == null ? FOREVER : end, ifGuarded);
    }

    public Need onlyIfGuarded() {
        return new Need(privilege, ref, through, true);
    }
}

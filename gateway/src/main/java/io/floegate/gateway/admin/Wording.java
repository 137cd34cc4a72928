package io.floegate.gateway.admin;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Preset;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.http.Refusal;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A word that names a privilege, or a preset. */
record Wording(String word, @Nullable Preset preset) {
    private static final int MAX_WORDS = 64;

    static Wording of(String text) {
        String word = Inputs.line("privileges", text, 64).strip();
        return new Wording(
                word,
                Stream.of(Preset.values())
                        .filter(preset -> preset.name().equalsIgnoreCase(word))
                        .findFirst()
                        .orElse(null));
    }

    static List<Wording> all(List<String> texts) {
        if (texts.isEmpty() || texts.size() > MAX_WORDS) {
            throw Refusal.badRequest("'privileges' takes 1 to %d privileges or presets".formatted(MAX_WORDS));
        }
        return texts.stream().map(Wording::of).distinct().toList();
    }

    /** Those of a name's meanings on which this word stands for something. With none, the first, whose error says why. */
    List<ObjectPath> fitting(List<ObjectPath> paths) {
        List<ObjectPath> fitting = paths.stream()
                .filter(path -> preset != null
                        || Stream.of(Privilege.values())
                                .anyMatch(privilege ->
                                        privilege.name().equalsIgnoreCase(word) && privilege.grantableOn(path.kind())))
                .toList();
        return fitting.isEmpty() ? paths.subList(0, 1) : fitting;
    }

    /** Whether this preset stands for just these privileges there. */
    boolean means(Set<Privilege> privileges, Kind on, Effect effect) {
        Set<Privilege> own = EnumSet.copyOf(requireNonNull(preset).privilegesOn(on));
        if (effect == Effect.DENY && preset != Preset.READER) {
            own.removeAll(Preset.READER.privilegesOn(on));
        }
        return own.equals(privileges);
    }

    /** Every preset includes reading, but to deny "writer" is not meant to stop that. */
    Set<Privilege> privileges(Kind on, Effect effect) {
        Set<Privilege> privileges = EnumSet.copyOf(Inputs.valid(() -> Preset.expand(word, on)));
        if (effect == Effect.DENY && preset != null && preset != Preset.READER) {
            privileges.removeAll(Preset.READER.privilegesOn(on));
        }
        if (privileges.isEmpty()) {
            throw Refusal.badRequest("'%s' has nothing to deny on a %s".formatted(word, on.label()));
        }
        return privileges;
    }
}

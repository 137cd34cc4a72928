package io.floegate.gateway.admin.grants;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Preset;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.config.Words;
import io.floegate.gateway.http.Refusal;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A word that names a privilege, or a preset. */
@Internal
public record PrivilegeWord(String word, @Nullable Preset preset) {
    private static final int MAX_WORDS = 64;

    public static PrivilegeWord of(String text) {
        String word = Inputs.line("privileges", Words.strip(text), 64);
        return new PrivilegeWord(
                word,
                Stream.of(Preset.values())
                        .filter(preset -> preset.name().equalsIgnoreCase(word))
                        .findFirst()
                        .orElse(null));
    }

    public static List<PrivilegeWord> all(List<String> items) {
        List<String> texts = Words.list(items);
        if (texts.isEmpty() || texts.size() > MAX_WORDS) {
            throw Refusal.badRequest("'privileges' takes 1 to %d privileges or presets".formatted(MAX_WORDS));
        }
        return texts.stream().map(PrivilegeWord::of).distinct().toList();
    }

    /** Those of a name's meanings on which this word stands for something. With none, the first, whose error says why. */
    public List<ObjectPath> fitting(List<ObjectPath> paths) {
        List<ObjectPath> fitting = paths.stream()
                .filter(path -> preset != null
                        || Stream.of(Privilege.values())
                                .anyMatch(privilege ->
                                        privilege.name().equalsIgnoreCase(word) && privilege.grantableOn(path.kind())))
                .toList();
        return fitting.isEmpty() ? paths.subList(0, 1) : fitting;
    }

    /** Whether this preset stands for just these privileges there. */
    public boolean means(Set<Privilege> privileges, Kind on, Effect effect) {
        return adjusted(requireNonNull(preset).privilegesOn(on), on, effect).equals(privileges);
    }

    public Set<Privilege> privileges(Kind on, Effect effect) {
        Set<Privilege> privileges = adjusted(Inputs.valid(() -> Preset.expand(word, on)), on, effect);
        if (privileges.isEmpty()) {
            throw Refusal.badRequest("'%s' has nothing to deny on a %s".formatted(word, on.label()));
        }
        return privileges;
    }

    /** What a revoke of this word looks for. Unlike a deny, it is no mistake where there is nothing to deny. */
    Set<Privilege> revocable(Kind on, Effect effect) {
        Set<Privilege> privileges = privileges(on, Effect.ALLOW);
        privileges.addAll(adjusted(privileges, on, effect));
        return privileges;
    }

    /**
     * To deny "writer" is not meant to stop the reading that it includes. To deny "reader" must also stop a table's load,
     * which is all that an engine with storage keys of its own needs.
     */
    private Set<Privilege> adjusted(Set<Privilege> allowed, Kind on, Effect effect) {
        Set<Privilege> privileges = EnumSet.copyOf(allowed);
        if (effect == Effect.DENY && preset != null) {
            if (preset != Preset.READER) {
                privileges.removeAll(Preset.READER.privilegesOn(on));
            } else if (privileges.contains(Privilege.TABLE_READ_DATA)) {
                privileges.add(Privilege.TABLE_READ_PROPERTIES);
            }
        }
        return privileges;
    }
}

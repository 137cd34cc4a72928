package io.floegate.gateway.cli.client;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Preset;
import io.floegate.eventlog.model.Privilege;
import java.util.Iterator;
import java.util.stream.Stream;

/** What the shell offers for {@code WHAT}. */
@Internal
public final class PrivilegeWords implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
        return Stream.concat(
                        Stream.of(Preset.values()).map(Preset::label),
                        Stream.of(Privilege.values()).map(Privilege::name))
                .iterator();
    }
}

package io.floegate.projections.state;

import static java.util.Map.entry;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Columns;
import io.floegate.eventlog.model.Id;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tags that the holders of one name had when they left it.
 *
 * @param revision at which the last of them left
 */
@Internal
public record FormerTags(long revision, List<Entry> entries) {
    static final FormerTags NONE = new FormerTags(-1, List.of());

    /** @param column the name of the mark's column; absent for a tag on all of the table, or on a column of no known name */
    public record Entry(Id holder, Mark mark, @Nullable String column) {
        public boolean standsIn(AccessState state) {
            return state.tags().lineage().marksOf(Asset.of(holder)).contains(mark);
        }
    }

    /** A holder that was offered a tag speaks for it from then on. One that lacked the column leaves the tag for the next. */
    FormerTags after(Binding leaver, AccessState state) {
        Optional<Columns> columns = state.bindings().columnsOf(leaver.id()).filter(known -> leaver.since() >= revision);
        Stream<Entry> unoffered = entries.stream()
                .filter(entry -> !entry.holder().equals(leaver.id()) && entry.standsIn(state))
                .filter(entry -> columns.filter(own -> entry.column() == null
                                || own.idOf(entry.column()).isPresent())
                        .isEmpty());
        Asset asset = Asset.of(leaver.id());
        Stream<Entry> own = state.tags().lineage().marksOf(asset).stream()
                .map(mark -> new Entry(
                        leaver.id(),
                        mark,
                        Optional.ofNullable(mark.column())
                                .flatMap(column -> state.columnName(asset, column))
                                .orElse(null)))
                .sorted(Comparator.comparing(Object::toString));
        var latest = new LinkedHashMap<List<Object>, Entry>();
        Stream.concat(unoffered, own)
                .forEach(entry -> latest.put(List.of(entry.mark().tag(), Optional.ofNullable(entry.column())), entry));
        return new FormerTags(state.revision(), List.copyOf(latest.values()));
    }
}

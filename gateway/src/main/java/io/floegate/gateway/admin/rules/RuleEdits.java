package io.floegate.gateway.admin.rules;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Mask;
import io.floegate.eventlog.model.MaskAction;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.RowFilter;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.config.Words;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.restrictions.FilterSql;
import io.floegate.gateway.restrictions.MaskChoice;
import io.floegate.gateway.restrictions.SchemaColumns;
import io.floegate.projections.state.ReadRules;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The changes to masks and row filters that the commands and access files share. Each does nothing if it holds already, and
 * removes the table's rules that have ended, since each costs time in every decision.
 */
@Internal
public final class RuleEdits {
    private static final int MAX_GRANTEES = 100;
    private static final int MAX_OF_ONE_TABLE = 10_000;

    private RuleEdits() {}

    public static MaskAction action(String text) {
        return MaskAction.named(text)
                .orElseThrow(() -> Refusal.badRequest("'with' must be one of " + MaskAction.labels()));
    }

    public static List<GranteeName> grantees(String field, @Nullable List<String> written) {

        List<GranteeName> all = written == null
                ? List.of()
                : written.stream()
                        // A group's name can hold commas.
                        .flatMap(names -> names.strip().startsWith(GranteeName.GROUP)
                                ? Stream.of(names)
                                : Stream.of(names.split(",")))
                        .map(name -> GranteeName.parse(field, name))
                        .distinct()
                        .toList();
        if (all.size() > MAX_GRANTEES) {
            throw Refusal.badRequest("'%s' takes at most %d names: use a role".formatted(field, MAX_GRANTEES));
        }
        return all;
    }

    /** The column of that name, or a 400 if there is none that the action fits. */
    public static Mask.Column column(TableSchema table, String name, MaskAction action) {
        try {
            Types.NestedField field = SchemaColumns.named(table.schema(), Words.strip(name));
            new MaskChoice(table.schema()).objection(field, action).ifPresent(objection -> {
                throw new IllegalArgumentException(objection);
            });
            return new Mask.Column(table.id(), field.fieldId(), table.schema().findColumnName(field.fieldId()));
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("The mask cannot be set on %s: %s".formatted(table.path(), e.getMessage()));
        }
    }

    /** The condition, or a 400. Not for an event loop. */
    public static RowFilter.Where where(TableSchema table, String sql) {
        try {
            return FilterSql.parse(sql, table.schema());
        } catch (IllegalArgumentException e) {
            throw unusable(table.path(), e);
        }
    }

    public static Refusal unusable(ObjectPath table, IllegalArgumentException cause) {
        return Refusal.badRequest("The condition cannot be used on %s: %s".formatted(table, cause.getMessage()));
    }

    /** The mask that stands now: this one, or its like. */
    public static Mask add(Edit edit, Mask mask) {
        ReadRules rules = edit.after().readRules();
        Set<Mask> others = mask.column() == null
                ? rules.masksOnTags()
                : rules.masksOn(mask.column().table());
        return add(
                edit,
                mask,
                others,
                Mask::terms,
                Mask::expiresAt,
                AccessEvent.MaskAdded::new,
                AccessEvent.MaskRemoved::new);
    }

    public static RowFilter add(Edit edit, RowFilter filter) {
        return add(
                edit,
                filter,
                edit.after().readRules().filtersOn(filter.table()),
                RowFilter::terms,
                RowFilter::expiresAt,
                AccessEvent.FilterAdded::new,
                AccessEvent.FilterRemoved::new);
    }

    /** Warns of each table whose filters the edit changes, and that is left without one that lasts. */
    public static Stream<String> openings(Edit edit) {
        return openings(
                edit,
                edit.events().stream()
                        .flatMap(event -> event instanceof AccessEvent.FilterAdded e
                                ? Stream.of(e.filter())
                                : event instanceof AccessEvent.FilterRemoved e ? Stream.of(e.filter()) : Stream.empty())
                        .map(RowFilter::table)
                        .distinct());
    }

    static Stream<String> openings(Edit edit, Stream<Id> tables) {
        return tables.flatMap(table -> {
            String name = TagView.nameOf(edit.state(), Asset.of(table));
            Instant end = edit.after().readRules().filtersOn(table).stream()
                    .map(filter -> ReadRules.endOf(filter.expiresAt()))
                    .max(Comparator.naturalOrder())
                    .orElse(Instant.EPOCH);
            return end.equals(Need.FOREVER)
                    ? Stream.empty()
                    : Stream.of(
                            end.isAfter(edit.now())
                                    ? "The last filter of %s ends at %s, and then every reader gets all of its rows"
                                            .formatted(name, end)
                                    : "%s has no other filter, so every reader gets all of its rows".formatted(name));
        });
    }

    public static boolean stands(@Nullable Instant expiresAt, Instant now) {
        return ReadRules.endOf(expiresAt).isAfter(now);
    }

    private static <T> T add(
            Edit edit,
            T rule,
            Set<T> others,
            Function<T, List<?>> terms,
            Function<T, @Nullable Instant> end,
            Function<T, AccessEvent> adding,
            Function<T, AccessEvent> removing) {
        if (!stands(end.apply(rule), edit.now())) {
            throw Refusal.badRequest("It would have expired already, at " + end.apply(rule));
        }
        others.stream()
                .filter(old -> !stands(end.apply(old), edit.now()))
                .map(removing)
                .forEach(edit::emit);
        return others.stream()
                .filter(old -> terms.apply(old).equals(terms.apply(rule)))
                .findFirst()
                .orElseGet(() -> {
                    if (others.size() >= MAX_OF_ONE_TABLE) {
                        throw Refusal.badRequest("There are %d there already: remove some".formatted(MAX_OF_ONE_TABLE));
                    }
                    edit.emit(adding.apply(rule));
                    return rule;
                });
    }
}

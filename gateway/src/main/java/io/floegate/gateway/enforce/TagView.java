package io.floegate.gateway.enforce;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Tagging;
import io.floegate.eventlog.model.Target;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Lineage;
import io.floegate.projections.state.Mark;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells one caller which tags an asset carries and how they came, without naming what the caller may not see. */
public final class TagView {
    public static final String HIDDEN = "(hidden)";
    private static final int STEPS_SHOWN = 20;

    private final AccessState state;
    private final Predicate<Target> holds;

    /**
     * @param column its present name
     * @param via from where the tag was set to the asset itself
     */
    public record Carried(TagName tag, @Nullable String column, List<String> via) {}

    public TagView(Inquiry inquiry) {
        this.state = inquiry.state();
        this.holds = inquiry.filter("showTags");
    }

    /** For those who have shown their right to it: a table that is gone says so. */
    public static String nameOf(AccessState state, Asset asset) {
        if (asset.dataset() != null) {
            return asset.dataset();
        }
        return state.lastPathOf(asset.securable())
                + (state.pathOf(asset.securable()).isPresent() ? "" : " (gone)");
    }

    /** On the asset, its columns and the containers above it. */
    @Internal
    public static List<TagName> tagsOf(AccessState state, Asset asset) {
        return asset.object() == null
                ? state.tags().lineage().marksOf(asset).stream()
                        .map(Mark::tag)
                        .distinct()
                        .sorted()
                        .toList()
                : state.tags().carriedBy(state.lastPathOf(asset.securable()), asset.object());
    }

    public static Target target(AccessState state, Asset asset, Need need) {
        return Target.of(state.lastPathOf(asset.securable()), need).boundTo(asset.object());
    }

    /** @param column as a tag or an edge holds it */
    public static String columnName(AccessState state, Asset asset, String column) {
        Id object = asset.object();
        return object == null
                ? column
                : state.bindings()
                        .columnsOf(object)
                        .map(columns -> columns.names().get(Integer.valueOf(column)))
                        .or(() -> state.tags().setOn(asset).stream()
                                .filter(set -> column.equals(set.column()))
                                .map(set -> set.columnName() + " (dropped)")
                                .findFirst())
                        .orElse("field " + column + " (dropped)");
    }

    /** @param asset absent for a table that the gateway has not seen */
    public List<Carried> of(ObjectPath path, @Nullable Asset asset) {
        var carried = new ArrayList<Carried>();
        for (Tagging above : state.tags().above(path)) {
            carried.add(new Carried(
                    above.tag(),
                    null,
                    Stream.of(requireNonNull(above.on().container()).toString(), path.toString())
                            .distinct()
                            .toList()));
        }
        for (Mark mark : asset == null ? Set.<Mark>of() : state.tags().lineage().marksOf(asset)) {
            Asset own = requireNonNull(asset);
            List<Lineage.Fact> way = state.tags().lineage().wayOf(new Lineage.Fact(own, mark));
            if (way.size() > 1 || isSetByHand(way.get(0))) {
                carried.add(new Carried(
                        mark.tag(),
                        mark.column() == null
                                ? null
                                : seesColumns(own) ? columnName(state, own, mark.column()) : HIDDEN,
                        describe(way, manages(own))));
            }
        }
        carried.sort(Comparator.comparing(Carried::tag)
                .thenComparing(one -> one.via().size())
                .thenComparing(Object::toString));
        return carried;
    }

    /** Outside datasets have no rights of their own, so they show to whoever manages the tags of what they lead to. */
    public String nameOf(Asset asset, boolean showsOutside) {
        boolean visible =
                asset.dataset() != null ? showsOutside || manages(asset) : holds.test(target(state, asset, Need.SEE));
        return visible ? nameOf(state, asset) : HIDDEN;
    }

    public boolean manages(Asset asset) {
        return holds.test(target(state, asset, Need.of(Privilege.TAG_MANAGE)));
    }

    public boolean seesColumns(Asset asset) {
        ObjectPath path = state.lastPathOf(asset.securable());
        return manages(asset)
                || (asset.object() != null
                        && holds.test(target(
                                state,
                                asset,
                                Need.of(
                                        path.kind() == Kind.VIEW
                                                ? Privilege.VIEW_READ_PROPERTIES
                                                : Privilege.TABLE_READ_PROPERTIES))));
    }

    private List<String> describe(List<Lineage.Fact> way, boolean showsOutside) {
        var steps = new ArrayList<String>();
        Lineage.Fact seed = way.get(0);
        if (!isSetByHand(seed)) {
            state.tags().above(state.lastPathOf(seed.asset().securable())).stream()
                    .filter(above -> above.tag().equals(seed.mark().tag()))
                    .findFirst()
                    .ifPresent(above -> steps.add(nameOf(above.on(), false)));
        }
        for (int i = 0; i < way.size(); i++) {
            if (i < STEPS_SHOWN / 2 || i >= way.size() - STEPS_SHOWN / 2) {
                steps.add(describe(way.get(i), showsOutside));
            } else if (i == STEPS_SHOWN / 2) {
                steps.add("(%d more)".formatted(way.size() - STEPS_SHOWN));
            }
        }
        return steps;
    }

    private String describe(Lineage.Fact step, boolean showsOutside) {
        String name = nameOf(step.asset(), showsOutside);
        String column = step.mark().column();
        return column == null || name.equals(HIDDEN) || !(step.asset().dataset() != null || seesColumns(step.asset()))
                ? name
                : "%s [%s]".formatted(name, columnName(state, step.asset(), column));
    }

    private boolean isSetByHand(Lineage.Fact fact) {
        return state.tags().setOn(fact.asset()).stream()
                .anyMatch(set -> new Mark(set.tag(), set.column()).equals(fact.mark()));
    }
}

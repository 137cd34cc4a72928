package io.floegate.gateway.admin.rules;

import static java.util.stream.Collectors.toSet;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.DelegationCheck;
import io.floegate.gateway.api.RuleEndpoints.ReaderChange;
import io.floegate.gateway.api.RuleEndpoints.RuleEffect;
import io.floegate.gateway.enforce.Abilities;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.enforce.input.RuleTexts;
import io.floegate.gateway.enforce.input.TargetFacts;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks the policy, before and after a change of masks or row filters, what each principal, group and running job can read.
 *
 * @param caller on the state before
 * @param touched the tables and views for which the change can hold
 * @param concerned leaves out the readers for whom nothing can change
 */
@Internal
public record RulePreview(Inquiry caller, AccessState after, Predicate<Binding> touched, Predicate<Subject> concerned) {
    private static final int MAX_LISTED = 10_000;
    private static final int MAX_MOMENTS = 10;

    RulePreview(Inquiry caller, AccessState after, Predicate<Binding> touched) {
        this(caller, after, touched, anybody -> true);
    }

    /** Not for an event loop. */
    public RuleEffect find(boolean applied, List<String> warnings, Predicate<String> makesCopies) {
        List<Binding> tables = after.bindings().attached().values().stream()
                .filter(touched)
                .sorted(Comparator.comparing(table -> table.path().toString()))
                .toList();
        Predicate<Target> audits = caller.filter("previewRules");
        var ruleEnds = new HashMap<Binding, List<Instant>>();
        List<ReaderChange> changes = Abilities.everybodyAndJobs(after, caller.now())
                .filter(concerned)
                .flatMap(subject -> {
                    Inquiry reader = caller.about(subject);
                    Set<ObjectPath> granted = reader.placesOfGrants()
                            .filter(place -> place.depth() > 0)
                            .collect(toSet());
                    return tables.stream()
                            .filter(table -> granted.contains(table.path())
                                    || IntStream.range(1, table.path().depth())
                                            .mapToObj(table.path()::ancestor)
                                            .anyMatch(granted::contains))
                            .flatMap(table ->
                                    momentsOf(reader, table, ruleEnds.computeIfAbsent(table, this::endsOfRules))
                                            .flatMap(moment -> changeOf(reader.at(moment), table.path(), audits))
                                            .findFirst()
                                            .stream());
                })
                .limit(MAX_LISTED + 1)
                .toList();
        Stream<String> uncopied = tables.stream()
                .filter(table -> table.path().kind() == Kind.TABLE && hasRules(table))
                .map(table -> table.path().catalog())
                .distinct()
                .filter(makesCopies.negate())
                .map(catalog ->
                        "This node makes no filtered copies for the catalog '%s', so readers with a mask or a filter are refused, but for declared engines. Set its filtered-copies.location, with storage of the type sts or sign"
                                .formatted(catalog));
        List<String> all = Stream.concat(warnings.stream(), uncopied).toList();
        return new RuleEffect(
                applied,
                changes.stream().limit(MAX_LISTED).toList(),
                changes.size() > MAX_LISTED,
                all.isEmpty() ? null : all);
    }

    /** A change that makes no difference now can make one when a rule ends, or when a grant or deny of the reader begins or ends. */
    private Stream<Instant> momentsOf(Inquiry reader, Binding table, List<Instant> endsOfRules) {
        Stream<Instant> ofGrants = Stream.of(reader, reader.in(after))
                .flatMap(inquiry -> inquiry.grantsOnPathTo(table.path()))
                .flatMap(
                        grant -> Stream.of(grant.notBefore(), grant.expiresAt()).filter(Objects::nonNull));
        List<Instant> later = Stream.concat(endsOfRules.stream(), ofGrants)
                .filter(caller.now()::isBefore)
                .distinct()
                .sorted()
                .toList();
        // The last one tells of a lasting difference, however many come before it.
        return Stream.of(
                        Stream.of(caller.now()),
                        later.stream().limit(MAX_MOMENTS),
                        later.stream().skip(Math.max(MAX_MOMENTS, later.size() - 1)))
                .flatMap(Function.identity());
    }

    /** Of the masks, filters and clearances that there are already. */
    private List<Instant> endsOfRules(Binding table) {
        AccessState state = caller.state();
        List<TagName> tags = after.tags().carriedBy(table.path(), table.id());
        Predicate<@Nullable TagName> bears = tag -> tag == null || tags.stream().anyMatch(carried -> carried.isA(tag));
        return Stream.of(
                        Stream.concat(
                                        state.readRules().masksOn(table.id()).stream(),
                                        state.readRules().masksOnTags().stream())
                                .filter(mask -> bears.test(mask.tag()))
                                .flatMap(mask -> Stream.ofNullable(mask.expiresAt())),
                        state.readRules().filtersOn(table.id()).stream()
                                .flatMap(filter -> Stream.ofNullable(filter.expiresAt())),
                        state.tags()
                                .allClearances()
                                .filter(clearance -> bears.test(clearance.tag()))
                                .flatMap(clearance -> Stream.ofNullable(clearance.expiresAt())))
                .flatMap(Function.identity())
                .toList();
    }

    private boolean hasRules(Binding table) {
        return TargetFacts.gather(
                        caller.in(after), Target.of(table.path(), Need.SEE).boundTo(table.id()), false)
                .rules()
                .standAt(caller.now());
    }

    private Stream<ReaderChange> changeOf(Inquiry reader, ObjectPath path, Predicate<Target> audits) {
        boolean shown = audits.test(Target.of(path, Privilege.AUDIT_READ))
                || audits.test(Target.of(path, DelegationCheck.managing(path.kind())));
        String before = reading(reader, path, shown);
        String now = reading(reader.in(after), path, shown);
        if (before.equals(now)) {
            return Stream.empty();
        }
        Target commit = Target.of(path, Privilege.TABLE_ADD_SNAPSHOT);
        boolean losesCommits = path.kind() == Kind.TABLE
                && Abilities.ask(reader, commit).allowed()
                && !Abilities.ask(reader.in(after), commit).allowed();
        Instant from = reader.now().isAfter(caller.now()) ? reader.now() : null;
        // Whoever masks a tag need not be able to see what carries it, or its columns.
        return Stream.of(
                audits.test(Target.of(path, Need.SEE))
                        ? new ReaderChange(
                                reader.subject().name(),
                                reader.subject().job(),
                                path.toString(),
                                before,
                                now,
                                losesCommits,
                                from)
                        : new ReaderChange(
                                reader.subject().name(),
                                reader.subject().job(),
                                TagView.HIDDEN,
                                TagView.HIDDEN,
                                TagView.HIDDEN,
                                losesCommits,
                                from));
    }

    private static String reading(Inquiry reader, ObjectPath path, boolean withConditions) {
        Decision decision = Abilities.ask(
                reader,
                Target.of(
                        path,
                        path.kind() == Kind.TABLE ? Privilege.TABLE_READ_PROPERTIES : Privilege.VIEW_READ_PROPERTIES));
        List<String> hidden = RuleTexts.obligations(reader.state(), decision, 0, withConditions);
        return !decision.allowed() ? "nothing" : hidden == null ? "everything" : String.join("; ", hidden);
    }
}

package io.floegate.gateway.admin.rules;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.RowFilter;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.DelegationCheck;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.admin.grants.GrantTerms;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.RuleEndpoints;
import io.floegate.gateway.api.RuleEndpoints.FilterChange;
import io.floegate.gateway.api.RuleEndpoints.FilterList;
import io.floegate.gateway.api.RuleEndpoints.FilterView;
import io.floegate.gateway.api.RuleEndpoints.NewFilter;
import io.floegate.gateway.api.RuleEndpoints.RuleQuery;
import io.floegate.gateway.api.RuleEndpoints.RuleRemoval;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.enforce.input.RuleTexts;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Adds, lists and removes row filters. */
@Internal
public final class FilterCalls {
    private final RuleCalls calls;

    public FilterCalls(Upstreams upstreams) {
        this.calls = new RuleCalls(upstreams);
    }

    public Future<Reply> add(AdminCall asked, NewFilter body) {
        AdminCall call = RuleCalls.dryIf(body.dryRun(), asked);
        String sql = body.where();
        if ((sql == null) != body.allRows()) {
            throw Refusal.badRequest("Give either 'where' or 'allRows'");
        }
        List<GranteeName> to = RuleEdits.grantees("to", body.to());
        if (to.isEmpty()) {
            throw Refusal.badRequest("'to' must name those who get these rows");
        }
        GrantTerms terms = GrantTerms.parse(null, null, body.expiresAt(), body.length(), null, body.reason());
        return calls.table(call, body.on())
                .compose(table -> EventLoop.offload(
                                () -> Optional.ofNullable(sql).map(text -> RuleEdits.where(table, text)))
                        .compose(where -> calls.change(
                                call,
                                RuleEndpoints.ADD_FILTER,
                                edit -> {
                                    edit.authority()
                                            .require(Target.of(table.path(), DelegationCheck.managing(Kind.TABLE)));
                                    table.requireIn(edit.state());
                                    RowFilter filter = RuleEdits.add(
                                            edit,
                                            new RowFilter(
                                                    Id.random(),
                                                    table.id(),
                                                    where.orElse(null),
                                                    RuleCalls.in(edit.state(), to),
                                                    terms.end(edit.now()),
                                                    terms.reason()));
                                    return changed(edit, filter, RuleCalls.unseenGroups(edit.state(), to));
                                },
                                FilterChange::new)));
    }

    public Future<Reply> remove(AdminCall call, RuleRemoval body) {
        return calls.change(
                RuleCalls.dryIf(body.dryRun(), call),
                RuleEndpoints.REMOVE_FILTER,
                edit -> {
                    RowFilter filter = RuleCalls.find(
                            edit.authority(),
                            edit.state().readRules().allFilters(),
                            RowFilter::id,
                            RowFilter::securable,
                            body.id(),
                            "filter");
                    edit.emit(new AccessEvent.FilterRemoved(filter));
                    return changed(edit, filter, List.of());
                },
                FilterChange::new);
    }

    public static Future<Decided<FilterList>> list(AdminCall call, RuleQuery query) {
        return call.inspect(authority -> {
            AccessState state = authority.state();
            Predicate<Securable> shown = RuleCalls.shownTo(authority);
            Stream<RowFilter> filters = query.on() == null
                    ? state.readRules().allFilters()
                    : RuleCalls.listed(authority, query.on()).stream()
                            .flatMap(table -> state.readRules().filtersOn(table.id()).stream());
            return new FilterList(Documents.sorted(filters.filter(filter ->
                            RuleEdits.stands(filter.expiresAt(), authority.now()) && shown.test(filter.securable()))
                    .map(filter -> view(state, filter))));
        });
    }

    private static RuleCalls.Changed<FilterView> changed(Edit edit, RowFilter filter, List<String> warnings) {
        FilterView view = view(edit.state(), filter);

        return new RuleCalls.Changed<>(
                view,
                new RulePreview(
                        edit.authority().inquiry(),
                        edit.after(),
                        table -> table.id().equals(filter.table())),
                Stream.concat(warnings.stream(), RuleEdits.openings(edit, Stream.of(filter.table())))
                        .toList());
    }

    private static FilterView view(AccessState state, RowFilter filter) {
        return new FilterView(
                TagView.nameOf(state, Asset.of(filter.table())),
                RuleTexts.whereOf(state, filter),
                RuleTexts.namesOf(state, filter.to()),
                filter.expiresAt(),
                filter.reason(),
                filter.id().value());
    }
}

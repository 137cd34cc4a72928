package io.floegate.gateway.admin.tags;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.SuggestedEdge;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.ReportingEndpoints.ById;
import io.floegate.gateway.api.ReportingEndpoints.SuggestionList;
import io.floegate.gateway.api.ReportingEndpoints.SuggestionView;
import io.floegate.gateway.config.Words;
import io.floegate.gateway.enforce.ColumnLinks;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Lists and answers the suggested edges. Each shows to the managers of either table's tags. */
@Internal
public final class SuggestionCalls {
    private SuggestionCalls() {}

    public static Future<Decided<SuggestionList>> list(AdminCall call) {
        return call.inspect(authority -> {
            Directory.requireLogin(authority);
            var view = new TagView(authority.inquiry());
            return new SuggestionList(authority.state().reporting().suggestions().open().values().stream()
                    .filter(suggestion -> concerns(view, suggestion))
                    .sorted(Comparator.comparing(SuggestedEdge::committedAt)
                            .thenComparing(suggestion -> suggestion.id().value()))
                    .map(suggestion -> describe(authority.state(), view, suggestion))
                    .toList());
        });
    }

    public static Future<Decided<SuggestionView>> accept(AdminCall call, ById body) {
        return answer(call, body, true);
    }

    /** As the removal of an edge, it takes the managers of both ends. */
    public static Future<Decided<SuggestionView>> dismiss(AdminCall call, ById body) {
        return answer(call, body, false);
    }

    private static Future<Decided<SuggestionView>> answer(AdminCall call, ById body, boolean accepted) {
        var id = new Id(
                Inputs.line("id", Words.strip(body.id()), Limits.NAME_LENGTH).toLowerCase(Locale.ROOT));
        return call.change(edit -> {
            Directory.requireLogin(edit.authority());
            var view = new TagView(edit.authority().inquiry());
            SuggestedEdge suggestion = Optional.ofNullable(
                            edit.state().reporting().suggestions().open().get(id))
                    .filter(open -> concerns(view, open))
                    .orElseThrow(() -> Refusal.notFound(
                            "There is no open suggestion '%.64s'; see 'floegate lineage suggestions'".formatted(id)));
            edit.emit(new AccessEvent.SuggestionAnswered(suggestion, accepted));
            if (accepted) {
                new ColumnLinks(edit.state()).adding(suggestion.edge()).ifPresent(edit::emit);
            }
            return describe(edit.state(), view, suggestion);
        });
    }

    private static boolean concerns(TagView view, SuggestedEdge suggestion) {
        return view.manages(Asset.of(suggestion.source())) || view.manages(Asset.of(suggestion.target()));
    }

    private static SuggestionView describe(AccessState state, TagView view, SuggestedEdge suggestion) {
        Asset source = Asset.of(suggestion.source());
        return new SuggestionView(
                suggestion.id().value(),
                view.nameOf(source, false),
                view.nameOf(Asset.of(suggestion.target()), false),
                Documents.texts(TagView.tagsOf(state, source)),
                suggestion.principal(),
                suggestion.actor(),
                suggestion.job(),
                suggestion.accessedAt(),
                suggestion.access().value(),
                suggestion.committedAt(),
                suggestion.commit().value(),
                view.manages(Asset.of(suggestion.target())),
                view.manages(source) && view.manages(Asset.of(suggestion.target())));
    }
}

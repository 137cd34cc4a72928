package io.floegate.gateway.admin.reviews;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.GrantReview;
import io.floegate.eventlog.model.GrantReview.Result;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.Locator;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.AdminRoutes;
import io.floegate.gateway.admin.call.DelegationCheck;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.api.Endpoint;
import io.floegate.gateway.api.ReviewEndpoints;
import io.floegate.gateway.api.ReviewEndpoints.NewReview;
import io.floegate.gateway.api.ReviewEndpoints.ReviewAnswer;
import io.floegate.gateway.api.ReviewEndpoints.ReviewClosing;
import io.floegate.gateway.api.ReviewEndpoints.ReviewList;
import io.floegate.gateway.api.ReviewEndpoints.ReviewReport;
import io.floegate.gateway.api.ReviewEndpoints.ReviewSummary;
import io.floegate.gateway.config.Durations;
import io.floegate.gateway.config.Times;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.enforce.input.SubjectGrants;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Reviews;
import io.floegate.projections.state.Reviews.Progress;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Recorded reviews: who manages access opens and closes one, and owners keep or revoke the grants on what they own. */
@Internal
public final class ReviewApi implements Service {
    public static final String MOUNT = Endpoint.BASE + "/reviews";

    private static final int MAX_OPEN = 100;
    private static final int NOTE_LENGTH = 512;

    private final AdminRoutes routes;
    private final Locator locator;
    private final Past past;

    /**
     * What only the log knows. Each question waits its turn among those of the principal who asks.
     *
     * @param lastUses by the ids of grants
     * @param stateAt a revision
     */
    public record Past(
            Function<Id, Future<Map<Id, Instant>>> lastUses, BiFunction<Id, Long, Future<AccessState>> stateAt) {}

    private enum Choice {
        KEEP,
        REVOKE
    }

    public ReviewApi(Administration administration, Locator locator, Past past) {
        this.routes = new AdminRoutes(administration, MOUNT);
        this.locator = locator;
        this.past = past;
        routes.add(ReviewEndpoints.OPEN, this::open);
        routes.add(
                ReviewEndpoints.LIST,
                call -> call.inspect(
                        authority -> new ReviewList(viewsOf(authority).all())));
        routes.add(ReviewEndpoints.SHOW, this::show);
        routes.add(ReviewEndpoints.ANSWER, this::answer);
        routes.add(ReviewEndpoints.CLOSE, this::close);
    }

    public AdminRoutes routes() {
        return routes;
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        return routes.serve(call, caller);
    }

    private Future<Decided<ReviewSummary>> open(AdminCall call, NewReview body) {
        String name = Inputs.line("name", body.name().strip(), Limits.NAME_LENGTH);
        NameCandidates candidates = NameCandidates.named(body.on(), body.kind());
        return locator.find(call, candidates, authority -> {})
                .compose(path -> call.change(edit -> {
                    Directory.requireOwnLogin(edit.authority());
                    edit.authority().require(Target.of(path, running(path)));
                    if (edit.state().reviews().byId().values().stream()
                                    .filter(other -> other.closing() == null)
                                    .count()
                            >= MAX_OPEN) {
                        throw Refusal.badRequest("%d reviews are open already: close some".formatted(MAX_OPEN));
                    }
                    var review = new GrantReview(
                            Id.random(),
                            name,
                            edit.state().securableAt(path).orElseThrow(candidates::missing),
                            path,
                            edit.authority().subject().name(),
                            edit.now(),
                            due(body.due(), edit.now()),
                            ReviewItems.under(edit.state(), path, edit.now()));
                    edit.emit(new AccessEvent.ReviewOpened(review));
                    return new ReviewViews(edit.authority()).summary(after(edit, review.id()));
                }));
    }

    private Future<Decided<ReviewReport>> show(AdminCall call) {
        Id asker = call.caller().principal();
        return call.rehearse(authority -> viewsOf(authority).find(call.parameter("id")))
                .map(Decided::value)
                .compose(found -> {
                    Reviews.Closing closing = found.closing();
                    Future<Progress> whole = closing == null || found.hasItems()
                            ? Future.succeededFuture(found)
                            : past.stateAt()
                                    .apply(asker, closing.revision())
                                    .map(then -> then.reviews()
                                            .get(found.review().id())
                                            .orElseThrow());
                    // What a closed review shows never changes.
                    Future<Map<Id, Instant>> uses =
                            closing == null ? past.lastUses().apply(asker) : Future.succeededFuture(Map.of());
                    return Future.all(whole, uses)
                            .compose(both -> call.inspect(authority ->
                                    viewsOf(authority).report(whole.result(), number -> true, uses.result())));
                });
    }

    private Future<Decided<ReviewReport>> answer(AdminCall call, ReviewAnswer body) {
        List<Integer> numbers = ReviewItems.numbers(body.items());
        Result result = Inputs.oneOf("answer", body.answer(), List.of(Choice.values())) == Choice.KEEP
                ? Result.KEPT
                : Result.REVOKED;
        String note = body.reason() == null ? null : Inputs.line("reason", body.reason(), NOTE_LENGTH);
        return changeWithUses(call, (edit, progress, uses) -> {
            var views = new ReviewViews(edit.authority());
            var managed = new LinkedHashSet<Target>();
            for (int number : numbers) {
                if (number > progress.size()
                        || !views.shows(progress, progress.review().items().get(number - 1))) {
                    throw Refusal.notFound("The review has no item %d that is yours to answer".formatted(number));
                }
                GrantReview.Item item = progress.review().items().get(number - 1);
                managed.add(answering(edit.state(), item));
            }
            edit.authority().require(List.copyOf(managed));
            numbers.forEach(number -> record(edit, progress, number, result, note, uses));
            return views.report(after(edit, progress.review().id()), Set.copyOf(numbers)::contains, uses);
        });
    }

    private Future<Decided<ReviewSummary>> close(AdminCall call, ReviewClosing body) {
        return changeWithUses(call, (edit, progress, uses) -> {
            GrantReview review = progress.review();
            edit.authority()
                    .require(ReviewViews.target(edit.state(), review.on(), review.path(), running(review.path())));
            var views = new ReviewViews(edit.authority());
            for (int number = 1; number <= progress.size(); number++) {
                GrantReview.Item item = review.items().get(number - 1);
                boolean ended =
                        ReviewItems.standing(edit.state(), item, edit.now()).isEmpty();
                if (!progress.answers().containsKey(number) && (ended || body.revokeUnanswered())) {
                    Target managing = answering(edit.state(), item);
                    // A table may have been moved out of the review's object since.
                    if (!ended && !review.path().covers(managing.path())) {
                        edit.authority().require(managing);
                    }
                    record(
                            edit,
                            progress,
                            number,
                            Result.REVOKED,
                            ended ? null : "Unanswered when the review was closed",
                            uses);
                }
            }
            edit.emit(new AccessEvent.ReviewClosed(
                    review.id(), edit.authority().subject().name()));
            return views.summary(after(edit, review.id()));
        });
    }

    private interface Step<T> {
        T run(Edit edit, Progress progress, Map<Id, Instant> uses);
    }

    /** The log is read only for somebody who has a part in the review. */
    private <T> Future<Decided<T>> changeWithUses(AdminCall call, Step<T> step) {
        return call.rehearse(authority -> stillOpen(call, authority))
                .compose(open -> past.lastUses().apply(call.caller().principal()))
                .compose(uses -> call.change(edit -> step.run(edit, stillOpen(call, edit.authority()), uses)));
    }

    /** What was kept can still be revoked. An item whose grants are gone keeps its answer, or else has ended. */
    private static void record(
            Edit edit, Progress progress, int number, Result wanted, @Nullable String note, Map<Id, Instant> uses) {
        GrantReview.Item item = progress.review().items().get(number - 1);
        List<Grant> standing = ReviewItems.standing(edit.state(), item, edit.now());
        GrantReview.Answer earlier = progress.answers().get(number);
        if (earlier != null && earlier.result() == Result.REVOKED && wanted == Result.KEPT) {
            throw Refusal.conflict("Item %d is revoked: to bring it back, grant it again".formatted(number));
        }
        if (earlier != null && standing.isEmpty()) {
            return;
        }
        if (wanted == Result.REVOKED) {
            standing.forEach(grant -> edit.emit(new AccessEvent.Revoked(grant)));
        }
        SubjectGrants own = edit.authority().inquiry().holdings();
        edit.emit(new AccessEvent.ReviewAnswered(
                progress.review().id(),
                number,
                new GrantReview.Answer(
                        standing.isEmpty() ? Result.ENDED : wanted,
                        edit.authority().subject().name(),
                        edit.now(),
                        !Collections.disjoint(own.on(item.on()), standing),
                        ReviewItems.lastUse(item, uses),
                        note)));
    }

    static Target answering(AccessState state, GrantReview.Item item) {
        Privilege right = ReviewItems.isBeyondOwners(item.privileges())
                ? running(item.path())
                : DelegationCheck.managing(item.path().kind());
        return ReviewViews.target(state, item.on(), item.path(), right);
    }

    private static Progress stillOpen(AdminCall call, Authority authority) {
        Progress progress = viewsOf(authority).find(call.parameter("id"));
        if (progress.closing() != null) {
            throw Refusal.conflict("The review is closed");
        }
        return progress;
    }

    private static ReviewViews viewsOf(Authority authority) {
        Directory.requireOwnLogin(authority);
        return new ReviewViews(authority);
    }

    private static Progress after(Edit edit, Id review) {
        return edit.after().reviews().get(review).orElseThrow();
    }

    /** An owner's right ends at a cut-off, so its review would leave grants out. */
    static Privilege running(ObjectPath path) {
        return path.depth() == 0 ? Privilege.SERVICE_MANAGE_ACCESS : Privilege.CATALOG_MANAGE_ACCESS;
    }

    private static Instant due(String text, Instant now) {
        try {
            Instant due = text.matches("\\s*\\d{4}[-/].*") ? Times.parse(text) : now.plus(Durations.parse(text));
            if (!due.isAfter(now) || due.isAfter(now.plus(Duration.ofDays(3650)))) {
                throw new IllegalArgumentException("must lie within the next ten years");
            }
            return due;
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("'due' " + e.getMessage());
        }
    }
}

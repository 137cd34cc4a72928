package io.floegate.gateway.admin.reviews;

import io.floegate.eventlog.model.GrantReview;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.DelegationCheck;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.api.ReviewEndpoints.ReviewItem;
import io.floegate.gateway.api.ReviewEndpoints.ReviewReport;
import io.floegate.gateway.api.ReviewEndpoints.ReviewSummary;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import io.floegate.projections.state.Reviews;
import io.floegate.projections.state.Reviews.Progress;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reviews as one caller may see them: the items on objects that the caller manages or audits today. Used by one thread. */
final class ReviewViews {
    private final AccessState state;
    private final Instant now;
    private final Predicate<Target> holds;

    ReviewViews(Authority authority) {
        this.state = authority.state();
        this.now = authority.now();
        this.holds = authority.inquiry().filter("showReview");
    }

    /** The need on an object under its present name; or, if it is gone, under the one that it had. */
    static Target target(AccessState state, Securable on, ObjectPath then, Privilege privilege) {
        Id object = on instanceof Securable.Entity entity ? entity.object() : null;
        ObjectPath path = object == null
                ? then
                : state.bindings().get(object).map(Binding::path).orElse(then);
        return Target.of(path, privilege).boundTo(object);
    }

    /** One that the caller has no part in looks missing. */
    Progress find(String id) {
        return state.reviews()
                .get(new Id(id))
                .filter(this::concernsCaller)
                .orElseThrow(() -> Refusal.notFound("Review %.64s not found".formatted(id)));
    }

    List<ReviewSummary> all() {
        return state.reviews().byId().values().stream()
                .filter(this::concernsCaller)
                .sorted(Comparator.comparing(progress -> progress.review().openedAt()))
                .map(this::summary)
                .toList();
    }

    boolean shows(Progress progress, GrantReview.Item item) {
        return mayAudit(progress, item.on(), item.path());
    }

    ReviewSummary summary(Progress progress) {
        GrantReview review = progress.review();
        Reviews.Closing closing = progress.closing();
        List<Integer> shown = shown(progress);
        return new ReviewSummary(
                review.id().value(),
                review.name(),
                Place.of(review.path()),
                closing != null ? "closed" : now.isAfter(review.due()) ? "overdue" : "open",
                review.openedBy(),
                review.openedAt(),
                review.due(),
                closing == null ? null : closing.by(),
                closing == null ? null : closing.at(),
                progress.hasItems() ? shown.size() : progress.size(),
                closing != null && !progress.hasItems()
                        ? closing.unanswered()
                        : (int) shown.stream()
                                .filter(number -> resultOf(progress, number).equals("unanswered"))
                                .count());
    }

    ReviewReport report(Progress progress, Predicate<Integer> wanted, Map<Id, Instant> uses) {
        GrantReview review = progress.review();
        List<Integer> shown = shown(progress);
        Reviews.Closing closing = progress.closing();
        return new ReviewReport(
                summary(progress),
                closing == null ? state.revision() : closing.revision(),
                shown.size() < progress.size(),
                shown.stream()
                        .filter(wanted)
                        .map(number -> item(progress, number, uses))
                        .toList(),
                closing != null
                        ? null
                        : shown.stream()
                                .filter(wanted)
                                .filter(number -> holds.test(ReviewApi.answering(
                                        state, review.items().get(number - 1))))
                                .toList(),
                closing != null
                        ? null
                        : holds.test(target(state, review.on(), review.path(), ReviewApi.running(review.path()))));
    }

    private ReviewItem item(Progress progress, int number, Map<Id, Instant> uses) {
        GrantReview.Item item = progress.review().items().get(number - 1);
        Optional<GrantReview.Answer> answer =
                Optional.ofNullable(progress.answers().get(number));
        return new ReviewItem(
                number,
                Place.of(item.path()),
                Documents.texts(item.privileges()),
                item.to(),
                item.role(),
                item.expiresAt(),
                item.refs(),
                item.reason(),
                item.owner(),
                answer.isPresent() ? answer.get().lastUsed() : ReviewItems.lastUse(item, uses),
                resultOf(progress, number),
                answer.map(GrantReview.Answer::by).orElse(null),
                answer.map(GrantReview.Answer::at).orElse(null),
                answer.map(GrantReview.Answer::note).orElse(null),
                answer.filter(given -> given.result() != GrantReview.Result.ENDED
                                && given.at().isAfter(progress.review().due()))
                        .isPresent(),
                answer.filter(GrantReview.Answer::ownAccess).isPresent());
    }

    private String resultOf(Progress progress, int number) {
        GrantReview.Answer answer = progress.answers().get(number);
        if (answer != null) {
            return answer.result().name().toLowerCase(Locale.ROOT);
        }
        return progress.closing() == null
                        && ReviewItems.standing(state, progress.review().items().get(number - 1), now)
                                .isEmpty()
                ? "ended"
                : "unanswered";
    }

    private List<Integer> shown(Progress progress) {
        List<GrantReview.Item> items = progress.review().items();
        return IntStream.rangeClosed(1, items.size())
                .filter(number -> shows(progress, items.get(number - 1)))
                .boxed()
                .toList();
    }

    private boolean concernsCaller(Progress progress) {
        GrantReview review = progress.review();
        return mayAudit(progress, review.on(), review.path())
                || review.items().stream().anyMatch(item -> shows(progress, item));
    }

    /** What was in a namespace whose name has passed to another takes a right from above. A table that has moved on is its own. */
    private boolean mayAudit(Progress progress, Securable on, ObjectPath then) {
        boolean movedOn = state.pathOf(on).filter(path -> !path.equals(then)).isPresent();
        return mayAudit(on, then)
                && (movedOn
                        || progress.reset().stream()
                                .filter(namespace -> namespace.covers(then))
                                .map(ObjectPath::parent)
                                .allMatch(above -> mayAudit(new Securable.Container(above), above)));
    }

    private boolean mayAudit(Securable on, ObjectPath path) {
        return Stream.of(Privilege.AUDIT_READ, DelegationCheck.managing(path.kind()))
                .anyMatch(right -> holds.test(target(state, on, path, right)));
    }
}

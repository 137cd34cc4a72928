package io.floegate.projections.state;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.GrantReview;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.projections.collect.KeySet;
import io.floegate.projections.collect.TrieMap;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pcollections.PMap;
import org.pcollections.PSet;

/** Reviews of grants. Of the closed ones only the latest keep their items: the others' are in the state of their closing. */
@Internal
public record Reviews(PMap<Id, Progress> byId) {
    static final Reviews EMPTY = new Reviews(TrieMap.empty());

    /**
     * @param size how many items it has or had
     * @param answers by the item's number
     * @param reset the namespaces around its objects that were dropped or created since it was opened
     */
    public record Progress(
            GrantReview review,
            int size,
            PMap<Integer, GrantReview.Answer> answers,
            @Nullable Closing closing,
            PSet<ObjectPath> reset) {
        public boolean hasItems() {
            return review.items().size() == size;
        }
    }

    public record Closing(String by, Instant at, long revision, int unanswered) {}

    public Optional<Progress> get(Id id) {
        return Optional.ofNullable(byId.get(id));
    }

    Reviews open(GrantReview review) {
        return put(new Progress(review, review.items().size(), TrieMap.empty(), null, KeySet.empty()));
    }

    Reviews answer(Id id, int item, GrantReview.Answer answer) {
        return get(id).map(old -> put(
                        new Progress(old.review(), old.size(), old.answers().plus(item, answer), null, old.reset())))
                .orElse(this);
    }

    Reviews close(Id id, String by, Instant at, long revision) {
        Reviews rest = this;
        for (Progress old : byId.values()) {
            Closing closing = old.closing();
            if (old.review().id().equals(id)) {
                rest = rest.put(new Progress(
                        old.review(),
                        old.size(),
                        old.answers(),
                        new Closing(by, at, revision, old.size() - old.answers().size()),
                        old.reset()));
            } else if (closing != null && closing.revision() < revision && old.hasItems()) {
                rest = rest.put(
                        new Progress(old.review().withoutItems(), old.size(), TrieMap.empty(), closing, old.reset()));
            }
        }
        return rest;
    }

    Reviews reset(ObjectPath namespace) {
        Reviews rest = this;
        for (Progress old : byId.values()) {
            GrantReview review = old.review();
            if (namespace.covers(review.path())
                    || review.items().stream().anyMatch(item -> namespace.covers(item.path()))) {
                rest = rest.put(new Progress(
                        review,
                        old.size(),
                        old.answers(),
                        old.closing(),
                        old.reset().plus(namespace)));
            }
        }
        return rest;
    }

    private Reviews put(Progress progress) {
        return new Reviews(byId.plus(progress.review().id(), progress));
    }
}

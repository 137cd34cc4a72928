package io.floegate.gateway.enforce;

import io.floegate.eventlog.model.TagClearance;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Target;
import io.floegate.projections.state.Tags;
import java.util.List;

/**
 * What the state says about the tags of one target, for one subject.
 *
 * @param restricted those of them that are restricted, or lie under one that is
 * @param clearances the subject's, if there is such a restriction
 */
record TagFacts(List<TagName> tags, List<TagName> restricted, List<TagClearance> clearances) {
    private static final TagFacts NONE = new TagFacts(List.of(), List.of(), List.of());

    static TagFacts gather(Inquiry inquiry, Target target) {
        Tags all = inquiry.state().tags();
        List<TagName> tags = all.carriedBy(target.path(), target.object());
        if (tags.isEmpty()) {
            return NONE;
        }
        List<TagName> restricted = all.restricted().isEmpty()
                ? List.of()
                : tags.stream().filter(all::isRestricted).toList();
        return new TagFacts(
                tags,
                restricted,
                restricted.isEmpty() ? List.of() : inquiry.holdings().clearances());
    }
}

package io.floegate.gateway.enforce;

import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.projections.activity.Facets;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Lineage;

/** Who may tell of an edge. */
public final class LineageRights {
    public static final int MAX_SOURCES = 1000;

    private LineageRights() {}

    /** A job that reads files under ever new names must not grow the state for ever. A source with a tag always counts. */
    public static boolean isOneTooMany(AccessState state, Asset source, Asset target) {
        Lineage lineage = state.tags().lineage();
        return source.dataset() != null
                && lineage.into(target).size() >= MAX_SOURCES
                && lineage.marksOf(source).isEmpty()
                && lineage.edge(source, target).isEmpty();
    }

    /** The right to write the target, or else to manage its tags. An outside dataset has no writers that the gateway knows. */
    public static Target toReport(Inquiry inquiry, Asset target) {
        AccessState state = inquiry.state();
        Target managing = TagView.target(state, target, Need.of(Privilege.TAG_MANAGE));
        if (target.object() == null || inquiry.filter(Facets.REPORT_LINEAGE).test(managing)) {
            return managing;
        }
        return TagView.target(
                state,
                target,
                Need.of(
                        managing.path().kind() == Kind.VIEW
                                ? Privilege.VIEW_WRITE_PROPERTIES
                                : Privilege.TABLE_ADD_SNAPSHOT));
    }
}

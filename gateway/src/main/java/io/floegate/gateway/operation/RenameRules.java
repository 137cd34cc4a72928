package io.floegate.gateway.operation;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_ACCESS;
import static io.floegate.eventlog.model.Privilege.TABLE_CREATE;
import static io.floegate.eventlog.model.Privilege.TABLE_DROP;
import static io.floegate.eventlog.model.Privilege.TABLE_LIST;
import static io.floegate.eventlog.model.Privilege.VIEW_CREATE;
import static io.floegate.eventlog.model.Privilege.VIEW_DROP;
import static io.floegate.eventlog.model.Privilege.VIEW_LIST;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.ObjectChange;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.http.Fields;
import java.util.ArrayList;
import java.util.List;

/** The routes that rename a table or view. */
@Internal
public final class RenameRules {
    private RenameRules() {}

    static void renameTable(Draft draft) {
        rename(draft, Kind.TABLE);
    }

    static void renameView(Draft draft) {
        rename(draft, Kind.VIEW);
    }

    private static void rename(Draft draft, Kind kind) {
        Fields body = draft.send(draft.request().body("source", "destination"));
        ObjectPath from = draft.request().identifier(body.object("source"), kind);
        ObjectPath to = draft.request().identifier(body.object("destination"), kind);
        body.node().<ObjectNode>set("source", Request.toIdentifier(from)).set("destination", Request.toIdentifier(to));

        targets(from, to, draft.creatorsOwn()).forEach(draft::need);
        draft.step(new Step(
                Step.Type.RENAME, new ObjectChange(from, null, List.of(), List.of(), List.of(), to), null, null, null));
    }

    /** The object comes first, and its new namespace second. What the caller would gain there is weighed once the state is known. */
    public static List<Target> targets(ObjectPath from, ObjectPath to, boolean creatorsOwn) {
        boolean table = from.kind() == Kind.TABLE;
        var targets = new ArrayList<Target>();
        targets.add(Target.of(from, table ? TABLE_DROP : VIEW_DROP));
        targets.add(Target.of(to.parent(), table ? TABLE_LIST : VIEW_LIST, table ? TABLE_CREATE : VIEW_CREATE));
        // Whoever manages the new namespace could lift the object's own denies and cut-off, and then move it back.
        if (!from.parent().equals(to.parent())) {
            targets.add(Target.of(from, Need.of(CATALOG_MANAGE_ACCESS).onlyIfGuarded()));
        }
        // Anybody can have a namespace then, whose owner could read what is moved there.
        if (creatorsOwn && !from.parent().equals(to.parent())) {
            targets.add(Target.of(from, table ? Privilege.TABLE_READ_DATA : Privilege.VIEW_READ_PROPERTIES));
        }
        // Moving out of a namespace sheds its denies and its cut-off, which only their manager may do.
        for (ObjectPath left = from.parent(); !left.covers(to); left = left.parent()) {
            targets.add(Target.of(left, Need.of(CATALOG_MANAGE_ACCESS).onlyIfGuarded()));
        }
        return targets;
    }
}

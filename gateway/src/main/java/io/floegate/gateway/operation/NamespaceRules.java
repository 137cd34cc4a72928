package io.floegate.gateway.operation;

import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Refusal;

/** The routes on namespaces. Listing needs only sight of the container, since each entry is decided by itself. */
final class NamespaceRules {
    private NamespaceRules() {}

    static void list(Draft draft) {
        String parent = draft.request().query("parent");
        if (parent != null && !parent.isEmpty()) {
            draft.about(draft.request().namespace(parent));
        }
        listMembers(draft);
    }

    static void listMembers(Draft draft) {
        String size = draft.request().query("pageSize");
        if (size != null && !size.matches("[1-9][0-9]{0,8}")) {
            throw Refusal.badRequest("The parameter 'pageSize' must be a positive whole number");
        }
        draft.pass("pageSize", size);
        see(draft);
    }

    static void see(Draft draft) {
        draft.need(Target.of(draft.path(), Need.SEE));
    }

    static void create(Draft draft) {
        Fields body = draft.send(draft.request().body("namespace", "properties"));
        ObjectPath namespace = draft.request().namespace(body.texts("namespace"));
        draft.placeProperties(namespace, body.textMap("properties"));
        draft.need(Target.of(namespace.parent(), Privilege.NAMESPACE_CREATE));
        draft.step(Step.of(Step.Type.CREATE, namespace));
    }

    static void update(Draft draft) {
        Fields body = draft.send(draft.request().body("removals", "updates"));
        draft.placeProperties(draft.path(), body.textMap("updates"));
        if (body.has("removals")) {
            body.texts("removals");
        }
        draft.need(Privilege.NAMESPACE_WRITE_PROPERTIES);
        draft.step(Step.of(Step.Type.UPDATE, draft.path()));
    }

    static void drop(Draft draft) {
        draft.need(Privilege.NAMESPACE_DROP);
        draft.step(Step.of(Step.Type.DROP, draft.path()));
    }
}

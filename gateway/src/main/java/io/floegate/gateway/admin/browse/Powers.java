package io.floegate.gateway.admin.browse;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.DelegationCheck;
import io.floegate.gateway.enforce.Inquiry;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a caller may administer, asked so that no refusal is recorded. Used by one thread at a time. */
record Powers(Predicate<Target> holds) {
    static final String AUDIT = "audit";

    static Powers of(Inquiry caller, String action) {
        return new Powers(caller.filter(action));
    }

    List<String> at(ObjectPath path) {
        return Stream.of(
                        Map.entry(AUDIT, Privilege.AUDIT_READ),
                        Map.entry("grant", DelegationCheck.managing(path.kind())),
                        Map.entry(
                                "guard",
                                path.depth() == 0 ? Privilege.SERVICE_MANAGE_ACCESS : Privilege.CATALOG_MANAGE_ACCESS),
                        Map.entry("tag", Privilege.TAG_MANAGE))
                .filter(power -> holds.test(Target.of(path, power.getValue())))
                .map(Map.Entry::getKey)
                .toList();
    }

    boolean sees(ObjectPath path) {
        return holds.test(Target.of(path, Need.SEE));
    }

    /** A table's name shows to whoever may list it, and to whoever answers for it. */
    boolean finds(ObjectPath path) {
        return path.kind().holdsOthers()
                ? sees(path)
                : holds.test(Target.of(path, path.kind() == Kind.VIEW ? Privilege.VIEW_LIST : Privilege.TABLE_LIST))
                        || !at(path).isEmpty();
    }
}

package io.floegate.gateway.admin.browse;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.api.BrowseEndpoints;
import io.floegate.gateway.api.BrowseEndpoints.OwnGrant;
import io.floegate.gateway.api.BrowseEndpoints.OwnRights;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.Endpoint;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.enforce.Abilities;
import io.floegate.gateway.enforce.GrantJson;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells callers what they hold. It leaves out a grant's reason and its other holders, which are for auditors. */
@Internal
public final class OwnRightsCalls {
    private static final int MAX_LISTED = 1000;

    /** A role of the caller's, with the group and the principal role that lead to it. */
    private record Way(Id role, List<String> through) {}

    /** What the grants of a preset have in common. */
    private record Terms(
            ObjectPath path,
            boolean denies,
            @Nullable Instant notBefore,
            @Nullable Instant expiresAt,
            List<String> refs,
            List<String> through) {}

    private OwnRightsCalls() {}

    public static Future<Reply> show(AdminCall call, Endpoint.None none) {
        return call.inspect(authority -> {
                    Directory.requireOwnLogin(authority);
                    return authority.inquiry();
                })
                .compose(allowed -> EventLoop.offload(() -> BrowseEndpoints.SHOW_RIGHTS
                        .reply(find(allowed.value(), call.action()))
                        .decidedBy(allowed.decision())));
    }

    private static OwnRights find(Inquiry caller, String action) {
        AccessState state = caller.state();
        var bundles = new HashMap<Terms, Set<Privilege>>();
        waysOf(state, caller.subject())
                .forEach(way -> state.grants()
                        .ofRole(way.role())
                        .filter(grant ->
                                grant.expiresAt() == null || grant.expiresAt().isAfter(caller.now()))
                        .forEach(grant -> state.pathOf(grant.on())
                                .ifPresent(path -> bundles.computeIfAbsent(
                                                new Terms(
                                                        path,
                                                        grant.denies(),
                                                        grant.notBefore(),
                                                        grant.expiresAt(),
                                                        grant.refs(),
                                                        way.through()),
                                                first -> EnumSet.noneOf(Privilege.class))
                                        .add(grant.privilege()))));
        List<OwnGrant> grants = bundles.keySet().stream()
                .sorted(Comparator.comparing((Terms terms) -> terms.path().toString())
                        .thenComparing(Terms::toString))
                .filter(terms -> Powers.of(whenInForce(caller, terms), action).sees(terms.path()))
                .limit(MAX_LISTED + 1)
                .map(terms -> describe(whenInForce(caller, terms), terms, requireNonNull(bundles.get(terms))))
                .toList();
        Powers powers = Powers.of(caller, action);
        return new OwnRights(
                caller.subject().name(),
                caller.now(),
                powers.at(ObjectPath.SERVICE),
                Stream.concat(Stream.of(ObjectPath.SERVICE), caller.placesOfGrants())
                        .distinct()
                        .flatMap(path -> powers.at(path).stream())
                        .distinct()
                        .sorted()
                        .toList(),
                grants.stream().limit(MAX_LISTED).toList(),
                grants.size() > MAX_LISTED);
    }

    private static Stream<Way> waysOf(AccessState state, Subject subject) {
        return Stream.concat(
                        Stream.of(Grantee.principal(subject.principal())),
                        subject.groups().stream().map(Grantee::group))
                .flatMap(start -> state.roles().assignedTo(start).stream()
                        .flatMap(id -> state.roles().get(id).stream())
                        .flatMap(role -> {
                            var through = new ArrayList<String>();
                            if (start.type() == Grantee.Type.GROUP) {
                                through.add(GrantJson.nameOf(state, start));
                            }
                            if (role.madeFor() == null) {
                                through.add(role.name());
                            }
                            return Stream.concat(
                                            Stream.of(role.id()),
                                            state.roles().assignedTo(Grantee.role(role.id())).stream())
                                    .map(id -> new Way(id, through));
                        }));
    }

    private static Inquiry whenInForce(Inquiry caller, Terms terms) {
        return !terms.denies() && terms.notBefore() != null && terms.notBefore().isAfter(caller.now())
                ? caller.at(terms.notBefore())
                : caller;
    }

    private static OwnGrant describe(Inquiry caller, Terms terms, Set<Privilege> privileges) {
        String ref = terms.refs().stream().findFirst().orElse(null);
        return new OwnGrant(
                Place.of(terms.path()),
                terms.denies() ? "deny" : "allow",
                Abilities.describe(privileges, terms.path().kind()),
                terms.notBefore(),
                terms.expiresAt(),
                terms.refs().isEmpty() ? null : terms.refs(),
                terms.through(),
                Documents.texts(privileges.stream()
                        .filter(privilege -> !terms.denies()
                                && !Abilities.holds(caller, Target.of(terms.path(), Need.asked(privilege, ref))))
                        .toList()));
    }
}

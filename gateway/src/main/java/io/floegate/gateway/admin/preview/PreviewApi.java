package io.floegate.gateway.admin.preview;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.admin.call.AdminRoutes;
import io.floegate.gateway.admin.grants.AccessShifts;
import io.floegate.gateway.api.Endpoint;
import io.floegate.gateway.api.GrantEndpoints;
import io.floegate.gateway.api.GrantEndpoints.IntendedCall;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.Router;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Previews a call of the other administrative APIs. It has a path of its own, so that an older node refuses it and makes no change. */
@Internal
public final class PreviewApi implements Service {
    public static final String MOUNT = Endpoint.BASE + "/previews";

    /** Their handlers do nothing but emit events. */
    private static final Set<String> PREVIEWED = Set.of(
            "approveRequest",
            "setOwner",
            "addTag",
            "removeTag",
            "restrictTag",
            "clearTag",
            "endTagClearance",
            "acceptLineageSuggestion",
            "dismissLineageSuggestion",
            "stop",
            "resume",
            "disablePrincipal",
            "enablePrincipal",
            "deletePrincipal",
            "assignPrincipalRole",
            "revokePrincipalRole",
            "deletePrincipalRole",
            "answerReview",
            "closeReview");

    private final Router<String> router = new Router<String>().add(HttpMethod.POST, "", "");
    private final List<AdminRoutes> apis;

    /** @param apis one that is mounted under another comes first */
    public PreviewApi(List<AdminRoutes> apis) {
        this.apis = apis;
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        router.match(call);
        IntendedCall intended = GrantEndpoints.PREVIEW_CALL.read(call);
        String method = intended.method().toUpperCase(Locale.ROOT);
        if (!Set.of("POST", "PUT", "DELETE").contains(method)) {
            throw Refusal.badRequest("'method' must be POST, PUT or DELETE");
        }
        AdminRoutes api = apis.stream()
                .filter(routes -> (intended.path() + "/").startsWith(routes.mount() + "/"))
                .findFirst()
                .orElseThrow(() -> Refusal.badRequest(
                        "'path' must be that of an administrative route, such as %s/owner".formatted(Endpoint.BASE)));
        var inner = new Call(
                HttpMethod.valueOf(method),
                intended.path().substring(api.mount().length()),
                Map.of(),
                call.headers(),
                intended.body() == null ? Buffer.buffer() : Buffer.buffer(Json.bytes(intended.body())),
                call.address());
        return api.draft(inner, caller, AccessShifts.ACTION, PREVIEWED)
                .compose(drafted -> EventLoop.offload(() -> GrantEndpoints.PREVIEW_CALL
                        .reply(new Effects(drafted.value()).find())
                        .decidedBy(drafted.decision())));
    }
}

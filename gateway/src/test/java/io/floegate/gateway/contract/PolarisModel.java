package io.floegate.gateway.contract;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.http.Percent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Answers as Polaris 1.7 does with its default settings, in front of the sandbox catalog. Pass {@code model::connect} to
 * {@link Rig#start}. Its rules are the tap's, so {@link Tap#reset} ends them.
 */
public final class PolarisModel {
    /** What the targets of Iceberg's routes begin with. */
    public static final String ICEBERG = "/api/catalog/v1/lake";

    /** What the targets of Polaris's own routes begin with. */
    public static final String OWN = "/api/catalog/polaris/v1/lake";

    public static final String CLIENT_ID = "5f1c0de2a7b94e36";
    public static final String CLIENT_SECRET = "polaris-secret-MARKER";

    private static final String BASE = "/api/catalog/v1";
    private static final String REFUSED_IN_NAMES = "/\\:*?\"<>|#+`";
    private static final Set<String> SCOPES = Set.of("PRINCIPAL_ROLE:ALL", "PRINCIPAL_ROLE:gateway");
    private static final Pattern CREATE_TABLE = Pattern.compile("POST /v1/namespaces/[^/]+/tables");
    private static final Pattern PURGE =
            Pattern.compile("DELETE .*/(?:tables/([^/?]+)\\?.*purgeRequested=(?i:true).*|views/([^/?]+).*)");

    private final AtomicInteger validLogin = new AtomicInteger();
    private volatile boolean purges;
    private volatile boolean vends = true;
    private volatile boolean idempotent;
    private volatile String realm;
    private Rig.Settings settings;
    private Tap tap;
    private GenericTablesModel genericTables;

    public void connect(Rig.Settings settings) {
        this.settings = settings;
        tap = settings.tap();
        genericTables = new GenericTablesModel(tap);
        settings.catalog()
                .putAll(Map.of(
                        "flavor",
                        "polaris",
                        "uri",
                        tap.uri() + "/api/catalog",
                        "warehouse",
                        "lake",
                        "auth",
                        Map.of("type", "oauth2", "client-id", CLIENT_ID, "client-secret", CLIENT_SECRET)));
        tap.on(".*", request -> Answer.of(200, "{'management':'MARKER'}"));
        tap.on("\\w+ (" + ICEBERG + "|" + OWN + ")/.*", this::answer);
        tap.on("GET " + BASE + "/config\\?warehouse=lake", inRealm(loggedIn(this::config)));
        tap.on("POST " + BASE + "/oauth/tokens", inRealm(this::logIn));
    }

    /** Polaris's answer to a request under its prefix, for a rule of the tap that delays or spoils it. */
    public Answer answer(Tap.Seen request) {
        return inRealm(loggedIn(this::serve)).apply(request);
    }

    /** As {@code DROP_WITH_PURGE_ENABLED}. Without it no view can be dropped, since that purges too. */
    public void allowPurges(boolean allowed) {
        purges = allowed;
    }

    /** False is a storage configuration with {@code stsUnavailable}. */
    public void vendCredentials(boolean vended) {
        vends = vended;
    }

    /** As {@code polaris.idempotency.enabled} shows in the configuration. */
    public void announceIdempotencyKeys() {
        idempotent = true;
    }

    /** Demands the header {@code Polaris-Realm}. */
    public void requireRealm(String name) {
        realm = name;
    }

    /** Makes the tokens that were given so far invalid. */
    public void endLogins() {
        validLogin.incrementAndGet();
    }

    /** The 403 for a privilege that the gateway's login lacks. Play it with {@link Tap#on}. */
    public static Answer privilegeRefusal(String operation) {
        return forbidden(
                ("Principal 'gateway-MARKER' with activated PrincipalRoles '[role-MARKER]' and activated grants"
                                + " via '[role-MARKER, content-MARKER]' is not authorized for op %s")
                        .formatted(operation));
    }

    private Function<Tap.Seen, Answer> inRealm(Function<Tap.Seen, Answer> route) {
        return request -> realm == null || realm.equals(request.headers().get("Polaris-Realm"))
                ? route.apply(request)
                : Answer.error(404, "MissingOrInvalidRealm", "Missing or invalid realm");
    }

    private Function<Tap.Seen, Answer> loggedIn(Function<Tap.Seen, Answer> route) {
        return request ->
                ("Bearer MARKER-" + validLogin).equals(request.headers().get("Authorization"))
                        ? route.apply(request)
                        : Answer.of(401, "");
    }

    /** A role that does not exist gets a token, which no route takes. */
    private Answer logIn(Tap.Seen request) {
        Map<String, String> form = Percent.decodeForm(request.body());
        String scope = form.getOrDefault("scope", "");
        if (!scope.startsWith("PRINCIPAL_ROLE:")) {
            return Answer.of(400, "{'error':'invalid_scope','error_description':'The scope is invalid'}");
        }
        if (!CLIENT_ID.equals(form.get("client_id")) || !CLIENT_SECRET.equals(form.get("client_secret"))) {
            return Answer.of(401, "{'error':'unauthorized_client','error_description':'The client is not authorized'}");
        }
        return Answer.of(
                200,
                "{'access_token':'MARKER-%s','expires_in':3600}"
                        .formatted(SCOPES.contains(scope) ? validLogin : "without-a-role"));
    }

    private Answer config(Tap.Seen request) {
        return Model.config(
                        tap,
                        request,
                        "{'default-base-location':'file:/lake','s3.secret-access-key':'MARKER'}",
                        "{'prefix':'lake'}")
                .edit(config -> {
                    GenericTablesModel.ENDPOINTS.forEach(config.withArrayProperty("endpoints")::add);
                    config.withArrayProperty("endpoints").add("GET /polaris/v1/{prefix}/applicable-policies");
                    if (idempotent) {
                        config.put("idempotency-key-lifetime", "PT5M");
                    }
                });
    }

    private Answer serve(Tap.Seen asked) {
        // The sandbox cannot hold a dot in a level, which to Polaris is a letter like any other.
        String target = Model.withoutPaging(Model.withoutMatrix(asked.target()))
                .replace(OWN, "/v1")
                .replace(ICEBERG, "/v1")
                .replace("+", "%2B")
                .replace(".", "-dot-");
        var request = new Tap.Seen(asked.method(), target, asked.headers(), asked.body());
        if (asked.target().startsWith(OWN)) {
            return badName(request).orElseGet(() -> genericTables.serve(request));
        }
        return badName(request)
                .or(() -> genericTables.conflict(request))
                .or(() -> refusedPurge(request))
                .or(() -> locationConflict(request))
                .orElseGet(() -> forward(request));
    }

    private Answer forward(Tap.Seen request) {
        boolean onlyKeys = Model.isForCredentials(request);
        Answer answer = tap.pass(onlyKeys ? Model.asLoad(request) : request);
        if (!Model.holdsTable(answer) || !(onlyKeys || Model.asksForKeys(request))) {
            return Model.withEtag(request, answer, "W/");
        }
        if (!vends) {
            return Answer.error(
                    400,
                    "IllegalArgumentException",
                    "Credential vending was requested, but no credentials are available");
        }
        Answer keyed = Model.expiring(Model.withKeys(answer, "v1/lake/MARKER/credentials"), Duration.ofHours(1));
        return onlyKeys ? Model.onlyKeys(keyed) : Model.withEtag(request, keyed, "W/");
    }

    private Optional<Answer> badName(Tap.Seen request) {
        if (request.body().isEmpty()) {
            return Optional.empty();
        }
        boolean onFiles = !String.valueOf(settings.catalog().get("locations")).contains("s3://");
        String refused = REFUSED_IN_NAMES + (onFiles ? " " : "");
        JsonNode body = request.json();
        return Stream.concat(
                        Stream.of(body.path("name"), body.at("/destination/name")),
                        body.path("namespace").valueStream())
                .map(JsonNode::asText)
                .filter(name -> name.chars().anyMatch(c -> refused.indexOf(c) >= 0))
                .findFirst()
                .map(name -> Model.error(400, "IllegalArgumentException", "Entity name is not allowed: " + name));
    }

    private Optional<Answer> refusedPurge(Tap.Seen request) {
        Matcher purge = PURGE.matcher(request.line());
        if (purges || !purge.matches()) {
            return Optional.empty();
        }
        return Optional.of(forbidden(
                ("Unable to purge entity: %s. To enable this feature, set the Polaris configuration"
                                + " DROP_WITH_PURGE_ENABLED or the catalog configuration polaris.config.drop-with-purge.enabled")
                        .formatted(Percent.decode(purge.group(purge.group(1) == null ? 2 : 1)))));
    }

    /** A new table may not overlap another of its namespace. A staged create tells where the sandbox would put it. */
    private Optional<Answer> locationConflict(Tap.Seen request) {
        if (!CREATE_TABLE.matcher(request.line()).matches()) {
            return Optional.empty();
        }
        String staging = new Answer(200, Map.of(), request.body())
                .edit(body -> body.put("stage-create", true))
                .text();
        Answer staged = tap.pass(new Tap.Seen("POST", request.target(), request.headers(), staging));
        if (staged.status() != 200) {
            return Optional.empty();
        }
        String wanted = locationIn(staged);
        List<String> siblings = Model.get(tap, request.target()).json().findValuesAsText("name");
        return siblings.stream()
                .map(name -> Model.get(tap, request.target() + "/" + Percent.encode(name)))
                .filter(Model::holdsTable)
                .map(PolarisModel::locationIn)
                .filter(taken -> taken.startsWith(wanted) || wanted.startsWith(taken))
                .findFirst()
                .map(taken -> forbidden(("Unable to create entity at location '%s' because it conflicts with existing"
                                + " table or namespace at location '%s'")
                        .formatted(wanted, taken)));
    }

    private static String locationIn(Answer table) {
        return table.json().at("/metadata/location").asText() + "/";
    }

    private static Answer forbidden(String message) {
        return Model.error(403, "ForbiddenException", message);
    }
}

package io.floegate.gateway.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.PrincipalCreated;
import io.floegate.eventlog.event.AccessEvent.RoleAssigned;
import io.floegate.eventlog.event.AccessEvent.RoleCreated;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Version;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.eventlog.seal.RealmKey;
import io.floegate.gateway.config.ConfigFile;
import io.floegate.gateway.config.GatewayConfig;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Secrets;
import io.floegate.gateway.sandbox.Sandbox;
import io.floegate.gateway.server.DataDirectory;
import io.floegate.gateway.server.Gateway;
import io.floegate.projections.replica.Proposal;
import io.floegate.projections.replica.Replica;
import io.floegate.projections.snapshot.StateJson;
import io.floegate.projections.state.AccessState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A whole set-up in one JVM: a gateway in a realm of its own on the real broker, a real catalog behind a {@link Tap}, and
 * a second replica that stands for another node. Tests that need no special settings use {@link #shared}, with fresh names.
 */
public final class Rig implements AutoCloseable {
    public static final String CATALOG = "prod";
    public static final String ROOT_SECRET = "root-secret-MARKER";
    public static final String KEY = "a-realm-key-for-tests-only-MARKER-0123456789";

    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final ObjectMapper SNAPSHOTS = StateJson.newMapper();
    private static Rig shared;

    private final TestClock clock = new TestClock();
    private final Path catalogDirectory = TestKafka.newDirectory("catalog");
    private final Sandbox sandbox = Sandbox.start(catalogDirectory, 0);
    private final Map<String, Object> catalog = new HashMap<>();
    private final Map<String, Object> catalogs = new HashMap<>(Map.of(CATALOG, catalog));
    private final Tap tap = new Tap(sandbox.uri());
    private final Map<String, Object> settings = new HashMap<>();
    private final Map<String, String> env = new HashMap<>();
    private final List<Gateway> nodes = new ArrayList<>();
    private final LogSettings log;
    private final Replica replica;

    /** Configuration, as the nested maps of the YAML file, and the nodes' environment. */
    public record Settings(
            Map<String, Object> node,
            Map<String, Object> catalog,
            Map<String, Object> catalogs,
            Map<String, String> env,
            Tap tap,
            Path directory) {}

    private Rig(Consumer<Settings> changes) {
        catalog.put("uri", tap.uri().toString());
        settings.putAll(Map.of(
                "realm",
                unique("realm"),
                "listen",
                "127.0.0.1:0",
                "key",
                KEY,
                "max-staleness",
                "10ms",
                "kafka",
                Map.of("bootstrap-servers", TestKafka.bootstrapServers()),
                "catalogs",
                catalogs));
        changes.accept(new Settings(settings, catalog, catalogs, env, tap, catalogDirectory));
        Supplier<GatewayConfig> source = source();
        GatewayConfig config = source.get();
        if (TestKafka.bootstrapServers().equals(config.kafka().bootstrapServers())) {
            TestKafka.createSmallTopics(config.realm());
        }
        nodes.add(Gateway.start(source, clock));
        log = new LogSettings(config.realm(), config.kafka().bootstrapServers(), RealmKey.of(KEY));
        replica = Replica.start(log, TestKafka.newDirectory("replica"), null, clock);
    }

    public static Rig start(Consumer<Settings> changes) {
        return new Rig(changes);
    }

    /** For tests that move the clock, and whose tokens must outlast that. */
    public static Rig withLastingTokens() {
        return new Rig(settings -> settings.node().put("tokens", Map.of("lifetime", "30d")));
    }

    /** Lives as long as the JVM. Its tap is reset; its clock must be left alone. */
    public static synchronized Rig shared() {
        if (shared == null) {
            shared = new Rig(settings -> {});
        }
        shared.tap.reset();
        return shared;
    }

    public static String unique(String label) {
        return label + NAMES.incrementAndGet();
    }

    /** Another gateway of the same realm, stopped with the rig. */
    public Gateway addNode() {
        nodes.add(Gateway.start(source(), clock));
        return nodes.get(nodes.size() - 1);
    }

    /** Another gateway, with another {@code index} section. */
    public Gateway addNodeWithIndex(Map<String, Object> index) {
        return addNodeWith("index", index);
    }

    /** Another gateway, with other settings in that section. */
    public Gateway addNodeWith(String section, Map<String, Object> values) {
        Object own = settings.getOrDefault(section, Map.of());
        settings.put(section, values);
        try {
            return addNode();
        } finally {
            settings.put(section, own);
        }
    }

    /** Another gateway, with other settings for the catalog. */
    public Gateway addNode(Consumer<Map<String, Object>> changes) {
        var changed = new HashMap<>(catalog);
        changes.accept(changed);
        catalogs.put(CATALOG, changed);
        try {
            return addNode();
        } finally {
            catalogs.put(CATALOG, catalog);
        }
    }

    /** A catalog's {@code storage} section, for a store that is down. */
    public static Map<String, String> storeThatIsDown() {
        return Map.of(
                "type",
                "sts",
                "endpoint",
                "http://127.0.0.1:" + Ports.closed(),
                "access-key-id",
                "a",
                "secret-access-key",
                "MARKER");
    }

    /** Makes the catalog's tables seem to live under {@code s3://lake/}, which are then its locations. Their metadata stays on disk. */
    public static void placeOnS3(Settings settings) {
        placeAt(settings, "s3://lake");
    }

    public static void placeAt(Settings settings, String root) {
        settings.tap().translate(root, "file://" + settings.directory().resolve("warehouse"));
        settings.catalog().put("locations", List.of(root + "/"));
    }

    public Gateway gateway() {
        return nodes.get(0);
    }

    public URI url() {
        return gateway().url();
    }

    public Tap tap() {
        return tap;
    }

    public TestClock clock() {
        return clock;
    }

    public LogSettings log() {
        return log;
    }

    public Client anonymous() {
        return Client.to(url());
    }

    /** The upstream itself, behind the gateway's back, for paths such as {@code /namespaces}. */
    public Client direct() {
        return Client.to(sandbox.uri()).under("/v1");
    }

    public String logIn(String clientId, String secret) {
        return anonymous()
                .logIn(clientId, secret)
                .expect(200)
                .json()
                .get("access_token")
                .asText();
    }

    public User root() {
        AccessState state = state();
        String token = logIn(Principal.ROOT, ROOT_SECRET);
        return new User(
                state.principals().named(Principal.ROOT).orElseThrow().id(),
                Principal.ROOT,
                ROOT_SECRET,
                state.roles().named(CATALOG, Role.CATALOG_ADMIN).orElseThrow().id(),
                token,
                anonymous().bearing(token));
    }

    /** A new principal without grants, whose name begins with the label. */
    public User user(String label) {
        String name = unique(label);
        String secret = "MARKER" + Secrets.generate();
        var principal = new Principal(
                Id.random(),
                name,
                name,
                List.of(Secrets.hashGenerated(secret)),
                false,
                Map.of(),
                Version.first(clock.instant()));
        Role role = Role.named(CATALOG, name + "-role", clock.instant());
        emit(
                new PrincipalCreated(principal),
                new RoleCreated(role),
                new RoleAssigned(role.id(), Grantee.principal(principal.id())));
        String token = logIn(name, secret);
        return new User(
                principal.id(), name, secret, role.id(), token, anonymous().bearing(token));
    }

    /** Writes to the log from the other node, and returns when the change is final. */
    public void emit(AccessEvent... events) {
        replica.submit((state, now) -> new Proposal<>(Change.byGateway(List.of(events)), true))
                .join();
    }

    public AccessState state() {
        return replica.caughtUp().join();
    }

    /** A table or view must have been seen by the gateway. */
    public Securable securable(ObjectPath path) {
        return state().securableAt(path).orElseThrow();
    }

    public Grant allow(User user, Privilege privilege, ObjectPath on) {
        return grant(Grant.plain(user.role(), securable(on), privilege));
    }

    public Grant deny(User user, Privilege privilege, ObjectPath on) {
        return grant(new Grant(
                Id.random(), user.role(), securable(on), privilege, Effect.DENY, null, null, List.of(), null));
    }

    public Grant grant(Grant grant) {
        emit(new Granted(grant));
        return grant;
    }

    public List<ActivityEvent> activity() {
        var events = new ArrayList<ActivityEvent>();
        try (var reader = new LogReader(log)) {
            reader.readActivity(events::add);
        }
        return events;
    }

    public List<ActivityEvent> reads() {
        var events = new ArrayList<ActivityEvent>();
        try (var reader = new LogReader(log)) {
            reader.readReads(events::add);
        }
        return events;
    }

    /** Waits for the outcome of the attempt that got this answer. */
    public ActivityEvent.Concluded outcomeOf(Answer answer) {
        var decision = new Id(answer.header(Reply.DECISION_HEADER));
        return await().pollDelay(Duration.ZERO)
                .until(
                        () -> activity().stream()
                                .filter(event -> event instanceof ActivityEvent.Concluded concluded
                                        && concluded.decision().equals(decision))
                                .map(ActivityEvent.Concluded.class::cast)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    @Override
    public void close() {
        nodes.forEach(Gateway::close);
        replica.close();
        tap.close();
        sandbox.close();
        assertFitsInSnapshot(replica.state());
    }

    /** Between them, the tests leave states of every kind. */
    private static void assertFitsInSnapshot(AccessState state) {
        try {
            assertThat(SNAPSHOTS.readValue(SNAPSHOTS.writeValueAsBytes(state), AccessState.class))
                    .isEqualTo(state);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Supplier<GatewayConfig> source() {
        Path dataDir = TestKafka.newDirectory("node");
        try {
            // From this file it is hashed as a generated secret. FLOEGATE_ROOT_SECRET costs a second at each check.
            Files.writeString(new DataDirectory(dataDir).rootSecretFile(), ROOT_SECRET);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return () -> {
            settings.put("data-dir", dataDir.toString());
            return ConfigFile.of(settings, env);
        };
    }
}

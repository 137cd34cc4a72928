package io.floegate.gateway.login;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jwt.SignedJWT;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Securable;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.text.ParseException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.BeforeProperty;
import net.jqwik.api.statistics.Statistics;

/** Random chains of exchanges over HTTP. A token's rights are measured by what it can really do. */
class ExchangeChainTest {
    private Rig rig;
    private User owner;
    private User victim;
    private List<ObjectPath> tables;
    private List<String> objects;

    record Step(String preset, int object, String lifetime, boolean otherJob, boolean withSecret, boolean asActor) {}

    @BeforeProperty
    void anOwnerWhoMayDoEverything() {
        rig = Rig.shared();
        Client root = rig.root().catalog();
        ObjectPath first = Lake.namespace(root, "first");
        ObjectPath second = Lake.namespace(root, "second");
        tables = List.of(Lake.table(root, first, "a"), Lake.table(root, first, "b"), Lake.table(root, second, "c"));
        objects = Stream.concat(Stream.of(Lake.CATALOG, first, second), tables.stream())
                .map(ObjectPath::toString)
                .toList();
        owner = rig.user("owner");
        victim = rig.user("victim");
        Stream.of(owner, victim).forEach(user -> rig.allow(user, Privilege.CATALOG_MANAGE_CONTENT, Lake.CATALOG));
        rig.grant(Grant.plain(owner.role(), Securable.SERVICE, Privilege.PRINCIPAL_IMPERSONATE));
        rig.tap().on("POST .*", request -> Answer.error(409, "Reached", "reached"));
    }

    @Provide
    Arbitrary<List<Step>> chains() {
        Arbitrary<Boolean> rarely = Arbitraries.of(0, 1, 2, 3, 4, 5).map(n -> n == 0);
        return Combinators.combine(
                        Arbitraries.of("", "reader", "writer", "ddl", "maintainer", "TABLE_WRITE_DATA"),
                        Arbitraries.integers().between(0, 5),
                        Arbitraries.of("", "5m", "1h", "20h"),
                        rarely,
                        rarely,
                        rarely)
                .as(Step::new)
                .list()
                .ofMinSize(3)
                .ofMaxSize(7);
    }

    @Property(tries = 40, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void noChainEndsWithMoreRightsOrMoreTimeThanItBeganWith(@ForAll("chains") List<Step> steps) throws ParseException {
        String job = Rig.unique("job");
        String token = Exchanges.token(
                Exchanges.of(rig, owner.token(), "scope", scope(steps.get(0)), "lifetime", "30m", "job", job));
        Set<String> rights = rightsOf(token);
        assertThat(rights).isNotEmpty();
        for (Step step : steps.subList(1, steps.size())) {
            Answer answer = exchange(token, step);
            Statistics.collect(answer.status());
            if (answer.status() != 400) {
                String next = Exchanges.token(answer);
                Set<String> nextRights = rightsOf(next);
                assertThat(nextRights).isSubsetOf(rights);
                assertThat(expiryOf(next)).isBeforeOrEqualTo(expiryOf(token));
                assertThat(answer.json().get("job").asText()).isEqualTo(job);
                token = next;
                rights = nextRights;
            }
        }
        Statistics.coverage(cases -> cases.check(200).percentage(share -> share > 15));
    }

    private Answer exchange(String token, Step step) {
        var more = new ArrayList<>(List.of("scope", scope(step)));
        if (!step.lifetime().isEmpty()) {
            more.addAll(List.of("lifetime", step.lifetime()));
        }
        if (step.otherJob()) {
            more.addAll(List.of("job", "second"));
        }
        if (step.withSecret()) {
            more.addAll(List.of("client_id", owner.name(), "client_secret", owner.secret()));
        }
        return step.asActor()
                ? Exchanges.forPrincipal(rig, token, victim.name(), more.toArray(String[]::new))
                : Exchanges.of(rig, token, more.toArray(String[]::new));
    }

    private String scope(Step step) {
        return step.preset().isEmpty() ? "catalog" : step.preset() + ":" + objects.get(step.object());
    }

    private Set<String> rightsOf(String token) {
        Client catalog = rig.anonymous().bearing(token).under("/v1/prod");
        var rights = new HashSet<String>();
        for (ObjectPath table : tables) {
            if (catalog.get(Lake.url(table)).status() == 200) {
                rights.add(table + " load");
            }
            Map.of(
                            "append",
                            Lake.addSnapshot(1),
                            "alter",
                            Lake.SET_PROPERTY,
                            "expire",
                            "{'action':'remove-snapshots','snapshot-ids':[1]}")
                    .forEach((name, update) -> {
                        if (catalog.post(Lake.url(table), Lake.commit(update)).status() == 409) {
                            rights.add(table + " " + name);
                        }
                    });
        }
        return rights;
    }

    @SuppressWarnings("JavaUtilDate")
    private static Instant expiryOf(String token) throws ParseException {
        return SignedJWT.parse(token).getJWTClaimsSet().getExpirationTime().toInstant();
    }
}

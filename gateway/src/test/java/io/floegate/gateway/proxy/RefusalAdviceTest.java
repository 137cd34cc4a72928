package io.floegate.gateway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Granting what a refusal names, where it says, makes the request pass. */
class RefusalAdviceTest {
    private static final Pattern MISSING =
            Pattern.compile("([A-Z_]+) on (the service|\\S+)(?: for the ref '\\w+')? is not granted");

    /** A route may check one need after another. */
    private static final int ROUNDS = 3;

    private final Rig rig = Rig.shared();
    private final User root = rig.root();
    private final Probe.Stage stage = Probe.Stage.make(root.catalog());

    @TestFactory
    Stream<DynamicTest> onEveryRouteOfTheCatalogApi() {
        // The stage stays as it is.
        rig.tap().on("(POST|DELETE) .*", request -> Answer.error(418, "Reached", "reached"));
        rig.tap().on("GET .*/functions/f", request -> Answer.of(200, "{'metadata':{}}"));
        stage.showGenericTable(rig);
        return Probe.all(stage).stream()
                .filter(probe -> !probe.needs().isEmpty())
                .map(probe -> DynamicTest.dynamicTest(
                        probe.name(), () -> followAdvice(Privilege.AUDIT_READ, user -> probe.send(user.catalog()))));
    }

    @TestFactory
    Stream<DynamicTest> onTheAdministrativeRoutes() {
        String calls = """
                GET $M/catalogs
                GET $M/catalogs/prod
                GET $M/principals
                POST $M/principals {'principal':{'name':'$N'}}
                GET $M/principals/$N
                PUT $M/principals/$N {'currentEntityVersion':1,'properties':{}}
                POST $M/principals/$N/reset {}
                GET $M/principal-roles
                POST $M/principal-roles {'principalRole':{'name':'$N'}}
                GET $M/principal-roles/$N
                PUT $M/principal-roles/$N {'currentEntityVersion':1,'properties':{}}
                PUT $M/principals/$N/principal-roles {'principalRole':{'name':'$N'}}
                GET $M/principals/$N/principal-roles
                GET $M/principal-roles/$N/principals
                GET $M/catalogs/prod/catalog-roles
                POST $M/catalogs/prod/catalog-roles {'catalogRole':{'name':'$N'}}
                GET $M/catalogs/prod/catalog-roles/$N
                PUT $M/catalogs/prod/catalog-roles/$N {'currentEntityVersion':1,'properties':{}}
                PUT $M/principal-roles/$N/catalog-roles/prod {'catalogRole':{'name':'$N'}}
                GET $M/principal-roles/$N/catalog-roles/prod
                GET $M/catalogs/prod/catalog-roles/$N/principal-roles
                PUT $M/catalogs/prod/catalog-roles/$N/grants {'grant':{'type':'catalog','privilege':'TABLE_LIST'}}
                GET $M/catalogs/prod/catalog-roles/$N/grants
                POST $M/catalogs/prod/catalog-roles/$N/grants {'grant':{'type':'catalog','privilege':'TABLE_LIST'}}
                POST $F/grants {'privileges':['reader'],'on':'$T','to':'$N'}
                POST $F/grants {'privileges':['reader'],'on':'$S','to':'$N','dryRun':true}
                POST $F/grants {'privileges':['TAG_MANAGE'],'kind':'service','to':'$N'}
                POST $F/grants {'privileges':['PRINCIPAL_IMPERSONATE'],'on':'principal:$N','to':'$N'}
                POST $F/revocations {'privileges':['reader'],'on':'$T','from':'$N'}
                GET $F/grants?on=prod
                PUT $F/inheritance {'on':'$S','inherits':true}
                GET $F/explain?principal=$N&privilege=reader&on=$T
                GET $F/manifest?catalog=prod
                POST $F/tags {'tag':'$N','on':'$T'}
                POST $F/tags/removals {'tag':'$N','on':'$T'}
                GET $F/restrictions
                POST $F/clearances {'tag':'$N','to':'$N'}
                POST $F/stops {'principal':'$N'}
                POST $F/resumptions {'principal':'$N'}
                GET $F/policy
                GET $F/keys
                GET $F/access-file
                PUT $F/access-file {'text':'roles: {$N: {}}'}
                POST $F/doctor/checkup {}
                GET $F/audit/log?limit=1
                DELETE $M/principal-roles/$N/catalog-roles/prod/$N
                DELETE $M/catalogs/prod/catalog-roles/$N
                DELETE $M/principals/$N/principal-roles/$N
                DELETE $M/principal-roles/$N
                DELETE $M/principals/$N
                """;
        return calls.replace("$M", "/api/management/v1")
                .replace("$F", "/api/floegate/v1")
                .replace("$N", Rig.unique("advised"))
                .replace("$S", stage.namespace().toString())
                .replace("$T", stage.table().toString())
                .lines()
                .map(line -> DynamicTest.dynamicTest(line, () -> {
                    String[] parts = line.split(" ", 3);
                    Answer last = followAdvice(
                            Privilege.TABLE_LIST,
                            user -> user.http().send(parts[0], parts[1], parts.length > 2 ? parts[2] : null));
                    assertThat(last.status()).as(last.text()).isBetween(200, 204);
                }));
    }

    @Test
    void whatNoGrantCouldAllowNamesNoPrivilege() {
        User user = rig.user("user");
        rig.allow(user, Privilege.TABLE_LIST, Lake.CATALOG);
        Client api = user.http().under("/api/management/v1");

        assertThat(List.of(api.post("/catalogs", "{}"), api.put("/catalogs/prod", "{}"), api.delete("/catalogs/prod")))
                .allSatisfy(
                        answer -> assertThat(answer.expect(403).message()).startsWith("Catalogs are read-only here"));
        assertThat(api.post("/principals/root/rotate", "{}").expect(403).message())
                .contains("only a principal itself")
                .doesNotContain("PRINCIPAL_");
    }

    /** @param sight shows the objects to the caller, since a 404 names nothing */
    private Answer followAdvice(Privilege sight, Function<User, Answer> request) {
        User user = rig.user("asker");
        rig.allow(user, sight, Lake.CATALOG);
        Answer answer = request.apply(user).expect(403);
        for (int round = 0; round < ROUNDS && answer.status() == 403; round++) {
            List<MatchResult> named = MISSING.matcher(answer.text().isEmpty() ? explanation(answer) : answer.message())
                    .results()
                    .toList();
            assertThat(named).as(answer.text()).isNotEmpty();
            named.forEach(right -> grant(user, right.group(1), right.group(2)));
            answer = request.apply(user);
        }
        assertThat(answer.status()).as(answer.text()).isNotEqualTo(403);
        return answer;
    }

    /** The reply to a HEAD has no body. */
    private String explanation(Answer refusal) {
        return Cli.as(root)
                .run("explain %s", refusal.header(Reply.DECISION_HEADER))
                .out();
    }

    private void grant(User user, String privilege, String place) {
        String on = place.equals("the service") ? "'kind':'service'" : "'on':'%s'".formatted(place);
        root.http()
                .post(
                        "/api/floegate/v1/grants",
                        "{'privileges':['%s'],%s,'to':'principal:%s'}".formatted(privilege, on, user.name()))
                .expect(201);
    }
}

package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Securable;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Dry runs of grant, deny and revoke. */
class PreviewTest {
    private final Rig rig = Rig.shared();
    private final User root = rig.root();
    private final Cli cli = Cli.as(root);
    private final ObjectPath sales = Lake.namespace(root.catalog(), "sales");
    private final ObjectPath orders = Lake.table(root.catalog(), sales, "orders");
    private final User etl = rig.user("etl");
    private final User other = rig.user("other");
    private final String loaders = Rig.unique("loaders");

    @BeforeEach
    void bothHoldTheRole() {
        cli.run("role create %s", loaders).json();
        Stream.of(etl, other)
                .forEach(user ->
                        cli.run("role assign %s %s", loaders, user.name()).json());
    }

    @Test
    void itNamesWhatEachMemberGainsWhichIsWhatTheyThenHaveAndChangesNothing() {
        rig.allow(other, Privilege.TABLE_READ_DATA, sales);
        long revision = rig.state().revision();
        String terms = "'privileges':['writer'],'to':'%s'".formatted(loaders);

        JsonNode preview = dryRun(root, "grants", orders, terms).expect(200).json();

        assertThat(rig.state().revision()).isEqualTo(revision);
        assertThat(of(preview, other, "gained")).contains("TABLE_ADD_SNAPSHOT").doesNotContain("TABLE_READ_DATA");
        cli.run("grant writer --on %s --to %s", orders, loaders).json();
        assertThat(of(preview, etl, "gained"))
                .containsExactlyInAnyOrderElementsOf(Stream.of(Privilege.values())
                        .filter(privilege -> privilege.grantableOn(Kind.TABLE))
                        .map(Privilege::name)
                        .filter(name -> Admin.of(root)
                                .own()
                                .get("/explain?principal=%s&privilege=%s&on=%s&kind=table"
                                        .formatted(etl.name(), name, orders))
                                .json()
                                .get("allowed")
                                .asBoolean())
                        .toList());
    }

    @Test
    void theCommandWarnsOfAMemberWhomADenyStillRefuses() {
        rig.deny(etl, Privilege.TABLE_READ_DATA, orders);

        assertThat(cli.forPeople("grant reader --on %s --to %s --dry-run", orders, loaders)
                        .err())
                .contains(etl.name() + " would still be refused")
                .doesNotContain(other.name());
    }

    @Test
    void aRevokeCostsNothingToAMemberWhoHasAnotherWayIn() {
        cli.run("grant reader --on %s --to %s", orders, loaders).json();
        rig.allow(other, Privilege.TABLE_READ_DATA, sales);

        JsonNode preview = cli.run("revoke reader --on %s --from %s --dry-run", orders, loaders)
                .json();

        assertThat(preview.findValuesAsText("principal")).containsExactly(etl.name());
        assertThat(of(preview, etl, "lost")).contains("TABLE_READ_DATA");
        etl.catalog().get(Lake.url(orders)).expect(200);
    }

    @Test
    void aDenyOnANamespaceShowsTheLossOfWhatWasGrantedUnderIt() {
        rig.allow(etl, Privilege.TABLE_READ_DATA, orders);

        JsonNode preview = dryRun(
                        root,
                        "grants",
                        sales,
                        "'privileges':['TABLE_READ_DATA'],'effect':'deny','to':'%s'".formatted(loaders))
                .expect(200)
                .json();

        assertThat(preview.findValuesAsText("on")).containsExactly(orders.toString());
        assertThat(of(preview, etl, "lost")).containsExactly("TABLE_READ_DATA");
    }

    @Test
    void aPreviewThatCannotAskAboutEveryPlaceSaysSo() {
        try (Rig own = Rig.start(settings -> {})) {
            User admin = own.root();
            User holder = own.user("holder");
            ObjectPath reports = Lake.namespace(admin.catalog(), "reports");
            // Views, since each privilege of a place is a decision, and they have the fewest.
            own.emit(IntStream.rangeClosed(0, 1000)
                    .boxed()
                    .flatMap(i -> {
                        Id view = Id.random();
                        return Stream.of(
                                new AccessEvent.ObjectBound(view, reports.child(Kind.VIEW, "v" + i), "uuid" + i),
                                new AccessEvent.Granted(Grant.plain(
                                        holder.role(), new Securable.Entity(view), Privilege.VIEW_READ_PROPERTIES)));
                    })
                    .toArray(AccessEvent[]::new));
            Cli ownCli = Cli.as(admin);
            ownCli.run("role create %s", loaders).json();
            Stream.of(holder, own.user("other"))
                    .forEach(user -> ownCli.run("role assign %s %s", loaders, user.name())
                            .json());

            assertThat(ownCli.run("deny TABLE_DROP --on %s --to %s --dry-run", reports, loaders)
                            .json()
                            .get("truncated")
                            .asBoolean())
                    .isTrue();
            assertThat(ownCli.run("grant TABLE_DROP --on %s --to %s --dry-run", reports, loaders)
                            .json()
                            .get("truncated")
                            .asBoolean())
                    .isFalse();
        }
    }

    @Test
    void aRevokeOfAPresentAndAFutureGrantShowsThePresentLoss() {
        cli.run("grant reader --on %s --to %s --for 1h", orders, loaders).json();
        cli.run("grant reader --on %s --to %s --from 2999-01-01T00:00:00Z", orders, loaders)
                .json();
        cli.run("grant reader --on %s --to %s --from 2998-01-01T00:00:00Z", sales, loaders)
                .json();

        JsonNode preview = cli.run("revoke reader --on %s --from %s --dry-run", orders, loaders)
                .json();

        assertThat(of(preview, etl, "lost")).contains("TABLE_READ_DATA");
    }

    @Test
    void aGrantIsJudgedAtItsBeginningAndOnItsOwnRefs() {
        JsonNode preview = dryRun(
                        root,
                        "grants",
                        orders,
                        "'privileges':['writer'],'to':'%s','notBefore':'2999-01-01T00:00:00Z','refs':['audit_*']"
                                .formatted(loaders))
                .expect(200)
                .json();

        assertThat(preview.get("at").asText()).startsWith("2999");
        assertThat(of(preview, etl, "gained")).contains("TABLE_SET_SNAPSHOT_REF");
    }

    @Test
    void itTakesTheRightsOfTheChangeItselfAndNeverFallsBackToMakingIt() {
        String terms = "'privileges':['reader'],'to':'%s'".formatted(loaders);
        dryRun(etl, "grants", orders, terms).expect(404);
        rig.allow(etl, Privilege.AUDIT_READ, orders);
        dryRun(etl, "grants", orders, terms).expect(403);
        dryRun(etl, "revocations", orders, terms.replace("'to'", "'from'")).expect(403);
        long revision = rig.state().revision();

        Admin.of(root)
                .own()
                .post(
                        "/grants",
                        "{'privileges':['PRINCIPAL_IMPERSONATE'],'on':'%s','kind':'principal','to':'%s','dryRun':true}"
                                .formatted(etl.name(), loaders))
                .expect(400);
        Admin.of(root)
                .own()
                .post("/grants", "{'on':'%s',%s,'dryRun':'yes'}".formatted(orders, terms))
                .expect(400);

        assertThat(rig.state().revision()).isEqualTo(revision);
    }

    @Test
    void aDenyOnAllRefsShowsTheLossOfAGrantOnSome() {
        Admin.of(root)
                .own()
                .post(
                        "/grants",
                        "{'privileges':['writer'],'on':'%s','to':'%s','refs':['audit_*']}".formatted(sales, loaders))
                .expect(201);
        JsonNode preview = cli.run("deny TABLE_SET_SNAPSHOT_REF --on %s --to %s --dry-run", orders, loaders)
                .json();
        assertThat(of(preview, etl, "lost")).contains("TABLE_SET_SNAPSHOT_REF");
    }

    @Test
    void aDryRunFailsAsTheChangeWouldAndIsNotOnRecordAsAnAttempt() {
        String terms = "'privileges':['reader'],'to':'%s'".formatted(loaders);
        String decision = dryRun(etl, "grants", orders, terms).expect(404).header(Reply.DECISION_HEADER);
        assertThat(Admin.of(root)
                        .own()
                        .get("/audit/log?principal=" + etl.name() + "&outcome=denied")
                        .json()
                        .get("events"))
                .singleElement()
                .satisfies(entry -> assertThat(entry.toString()).contains(decision, "\"kind\":\"read\""));
        dryRun(root, "revocations", sales.child(Kind.TABLE, "mistyped"), terms.replace("'to'", "'from'"))
                .expect(404);
    }

    @Test
    void aRevokeThatNamesAGrantLeavesTheGranteesOthersAlone() {
        cli.run("grant reader --on %s --to %s", orders, loaders).json();
        cli.run("grant TABLE_READ_DATA --on %s --to %s", orders, loaders).json();
        String id = cli.run("grant TABLE_READ_DATA --on %s --to %s --for 1h", orders, loaders)
                .json()
                .at("/grants/0/id")
                .asText();
        String terms = "'privileges':['TABLE_READ_DATA'],'from':'%s','givenWith':'%s'".formatted(loaders, id);
        assertThat(dryRun(root, "revocations", orders, terms).expect(200).json().get("changes"))
                .isEmpty();
        for (List<String> revoked : List.of(List.of(id), List.<String>of())) {
            assertThat(Admin.of(root)
                            .own()
                            .post("/revocations", "{'on':'%s',%s}".formatted(orders, terms))
                            .expect(200)
                            .json()
                            .get("revoked")
                            .findValuesAsText("id"))
                    .isEqualTo(revoked);
        }
        etl.catalog().get(Lake.url(orders)).expect(200);
    }

    private static Answer dryRun(User caller, String route, ObjectPath on, String terms) {
        return Admin.of(caller).own().post("/" + route, "{'on':'%s',%s,'dryRun':true}".formatted(on, terms));
    }

    private static List<String> of(JsonNode preview, User user, String side) {
        return preview.get("changes")
                .valueStream()
                .filter(change -> change.get("principal").asText().equals(user.name()))
                .flatMap(change -> change.get(side).valueStream())
                .map(JsonNode::asText)
                .toList();
    }
}

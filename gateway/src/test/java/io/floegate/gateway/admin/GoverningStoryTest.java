package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Hook;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.LocalIssuer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A team's life from the command line: create and own, request, the chat message, approve, review and offboard. */
class GoverningStoryTest {
    @Test
    void theWholeStoryReplaysWithoutADifference() {
        try (var corp = new LocalIssuer();
                var chat = new Hook();
                Rig rig = Rig.start(settings -> {
                    Rig.placeOnS3(settings);
                    settings.catalog().put("creators-own", true);
                    settings.node().put("identity-providers", Map.of("corp", corp.settings(Map.of())));
                    settings.node().put("notifications", List.of(chat.settings("slack")));
                })) {
            Cli root = Cli.as(rig.root());
            User lead = rig.user("lead");
            User analyst = rig.user("analyst");
            Cli owner = Cli.as(lead);

            root.run("grant NAMESPACE_CREATE --on prod --to principal:%s", lead.name())
                    .json();
            owner.run("namespace create prod.sales").json();
            ObjectPath orders = Lake.table(lead.catalog(), Lake.CATALOG.child(Kind.NAMESPACE, "sales"), "orders");
            assertThat(owner.forPeople("owner show %s", orders).out()).contains("is owned by principal:" + lead.name());

            analyst.catalog().get(Lake.url(orders)).expect(404);
            String request = Cli.as(analyst)
                    .run("request reader --on %s --for 8h --reason quarter-end", orders)
                    .json()
                    .get("id")
                    .asText();
            chat.awaitMessage(request, "quarter-end", "principal:" + lead.name());
            owner.run("approve %s", request).json();
            chat.awaitMessage(request, "approved");
            analyst.catalog().get(Lake.url(orders)).expect(200);

            owner.run("grant reader --on %s --to group:finance", orders).json();
            Client dave = rig.anonymous().bearing(corp.token("dave", "finance")).under("/v1/prod");
            dave.get(Lake.url(orders)).expect(200);
            String review = root.run("review open Q1 --on prod.sales --due 14d")
                    .json()
                    .get("id")
                    .asText();
            chat.awaitMessage(review, "principal:" + lead.name());
            assertThat(owner.run("review show %s", review).json().get("items"))
                    .hasSize(2)
                    .allMatch(item -> item.get("lastUsed").isTextual());
            owner.run("review keep %s 1", review).json();
            owner.run("review revoke %s 2", review).json();
            root.run("review close %s", review).json();
            analyst.catalog().get(Lake.url(orders)).expect(404);
            dave.get(Lake.url(orders)).expect(200);

            root.run("principal disable corp:dave").json();
            assertThat(dave.get(Lake.url(orders)).status()).isIn(401, 403);
            root.run("principal disable %s", lead.name()).json();
            JsonNode owned =
                    root.run("principal holdings %s", lead.name()).json().get("owns");
            assertThat(owned).hasSize(2);
            owned.forEach(object -> root.run(
                            "owner set %s --to principal:%s", object.get("on").asText(), analyst.name())
                    .json());
            assertThat(root.run("principal delete %s", lead.name()).err()).isEmpty();
            analyst.catalog().delete(Lake.url(orders)).expect(204);

            JsonNode replay = root.run("audit replay").json();
            assertThat(replay.get("decisions").asInt()).isGreaterThan(25);
            assertThat(replay.get("differences")).isEmpty();
        }
    }
}

package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.TestKafka;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.sandbox.Sandbox;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;

class SearchTest {
    private static List<String> found(User who, String text) {
        return Cli.as(who)
                .run("search %s", text)
                .json()
                .get("results")
                .valueStream()
                .map(hit ->
                        hit.get("on").asText() + hit.get("columns").toString().replace("\"", ""))
                .toList();
    }

    @Test
    void namesAndColumnsAreFoundAcrossCatalogsAsFarAsTheCallerMaySeeThem() {
        try (Sandbox other = Sandbox.start(TestKafka.newDirectory("other"), 0);
                Rig rig = Rig.start(settings ->
                        settings.catalogs().put("lab", Map.of("uri", other.uri().toString())))) {
            String schema = "{'type':'struct','schema-id':0,'fields':[{'id':1,'name':'contact','required':false,'type':"
                    + "{'type':'struct','fields':[{'id':2,'name':'Email','required':false,'type':'string'}]}}]}";
            ObjectPath crm = Lake.CATALOG.child(Kind.NAMESPACE, "crm");
            for (Client upstream : List.of(rig.direct(), Client.to(other.uri()).under("/v1"))) {
                Lake.table(upstream, Lake.create(upstream, crm), "emails");
                upstream.post("/namespaces/crm/tables", "{'name':'users','schema':%s}".formatted(schema))
                        .expect(200);
            }
            User root = rig.root();
            assertThat(found(root, "EMAIL"))
                    .containsExactly(
                            "lab.crm.emails[]",
                            "lab.crm.users[contact.Email]",
                            "prod.crm.emails[]",
                            "prod.crm.users[contact.Email]");
            assertThat(found(root, "crm")).containsExactly("lab.crm[]", "prod.crm[]");

            User analyst = rig.user("analyst");
            assertThat(found(analyst, "r")).isEmpty();
            ObjectPath users = crm.child(Kind.TABLE, "users");
            rig.allow(analyst, Privilege.TABLE_LIST, users);
            assertThat(found(analyst, "email")).isEmpty();
            assertThat(found(analyst, "crm.")).containsExactly("prod.crm.users[]");
            rig.allow(analyst, Privilege.TABLE_READ_DATA, users);
            assertThat(found(analyst, "email")).containsExactly("prod.crm.users[contact.Email]");

            root.iceberg()
                    .loadTable(TableIdentifier.of("crm", "users"))
                    .updateSchema()
                    .renameColumn("contact.Email", "phone")
                    .commit();
            assertThat(found(analyst, "email")).isEmpty();
            assertThat(found(analyst, "phone")).containsExactly("prod.crm.users[contact.phone]");
        }
    }
}

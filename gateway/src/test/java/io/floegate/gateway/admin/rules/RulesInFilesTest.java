package io.floegate.gateway.admin.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The sections {@code masks} and {@code filters} of access files. */
class RulesInFilesTest extends RuledRealm {
    @Test
    void aFileAddsItsRulesOnceAndADryRunNone() {
        Path file = file("""
masks:
  - {on: %1$s, column: ssn, with: show-last-4, except: ['principal:%2$s'], reason: CHG-7}
  - {on: %1$s, column: gone, with: show-last-4, expires-at: 2001-01-01}
filters:
  - {on: %1$s, where: "region = 'EU'", to: [%3$s, 'group:eu'], expires-at: 2999-01-01}
  - {on: %1$s, all-rows: true, to: 'principal:%2$s'}
""".formatted(people, etl.name(), analysts));

        Cli.Result dry = root("apply %s --dry-run", file);
        assertThat(dry.json().get("changes")).hasSize(3);
        assertThat(dry.err()).contains("No user has shown the group 'eu'");
        assertThat(obligationsOf(ana, people)).isEmpty();
        root("apply %s", file).json();
        assertThat(obligationsOf(ana, people)).containsExactly("rows where region = 'EU'", "ssn: show-last-4");
        assertThat(obligationsOf(etl, people)).isEmpty();
        assertThat(root("apply %s", file).json().get("changes")).isEmpty();
    }

    @Test
    void anExportAppliesAsNoChangeAfterColumnsWereRenamedDroppedAndAddedAgain() {
        mask("ssn", "show-last-4");
        mask("home.zip", "mask-alphanum");
        root("mask add --tag %s --with replace-with-null --except %s --for 90m", Rig.unique("PII"), analysts)
                .json();
        root("filter add %s --all-rows --to principal:root", people).json();
        filter("home.zip IN ('1', 'it''s') AND NOT (id BETWEEN 1 AND 5)", analysts)
                .json();
        filter("region = 'EU'", analysts).json();
        assertThat(exportAppliesAsNoChange()).contains("where: region = 'EU'");

        evolve(FIELDS.replace("'zip'", "'post code'")
                .replace("'id':2", "'id':6")
                .replace("'id':3", "'id':7"));

        assertThat(exportAppliesAsNoChange())
                .contains("column: home.post code", "\"home.post code\" IN", "where: FALSE");
    }

    @Test
    void aFilterForNobodyIsExportedAndTheRulesOfADroppedTableAreLeftAlone() {
        ObjectPath vanished = table("vanished");
        filter("id > 0", analysts).json();
        root("filter add %s --all-rows --to %s", vanished, analysts).json();
        root("mask add %s --column ssn --with show-last-4 --except %s", people, analysts)
                .json();
        root("role delete %s", analysts).json();
        rig.direct().delete(Lake.url(vanished)).expect(204);
        admin.catalog().get(Lake.url(vanished)).expect(404);

        assertThat(exportAppliesAsNoChange()).contains("to: []").doesNotContain(vanished.toString());
        assertThat(obligationsOf(ana, people)).containsExactly("no rows", "ssn: show-last-4");
        root("apply %s", file("filters: [{on: %s, where: id > 0, to: []}]".formatted(table("other"))))
                .json();
        assertThat(obligationsOf(ana, hr.child(Kind.TABLE, "other"))).containsExactly("no rows");
    }

    @Test
    void aPruneRemovesRulesOnlyOfASectionThatTheFileHas() {
        mask("ssn", "show-last-4");
        filter("id > 0", analysts).json();
        String older = run(admin, "export").out().replaceFirst("(?s)\nmasks:.*", "\n");

        assertThat(root("apply %s --prune", file(older)).err()).contains("no section 'masks'", "no section 'filters'");
        assertThat(obligationsOf(ana, people)).hasSize(2);
        assertThat(root("apply %s --prune", file(older + "masks: []")).err()).doesNotContain("no section 'masks'");
        assertThat(obligationsOf(ana, people)).containsExactly("rows where id > 0");
        root("apply %s --prune", file(older + "filters: [{on: %s, where: id > 1, to: %s}]".formatted(people, analysts)))
                .json();
        assertThat(obligationsOf(ana, people)).containsExactly("rows where id > 1");
    }

    @Test
    void aFileWarnsOfALastFilterThatEndsAndOneWithoutAnEndKeepsTheTableClosed() {
        String ending = "filters:\n- {on: %s, where: id > 0, to: %s, expires-at: %s}\n"
                .formatted(people, analysts, rig.clock().instant().plusSeconds(3600));
        String closed = ending + "- {on: %s, all-rows: true, to: []}".formatted(people);

        assertThat(root("apply %s --dry-run", file(ending)).err()).contains("then every reader gets all of its rows");
        assertThat(root("apply %s", file(closed)).err()).doesNotContain("all of its rows");
        rig.clock().skip(Duration.ofHours(2));
        assertThat(obligationsOf(ana, people)).containsExactly("no rows");
    }

    @Test
    void aMistakeIsToldWithItsLineAndNothingIsApplied() {
        Map.of(
                        "masks:\n- {on: T, column: id, with: show-last-4}",
                        "does not fit 'id'",
                        "masks:\n- {on: T, column: ssn, with: blur}",
                        "must be one of",
                        "masks:\n- {on: T, tag: PII, with: show-last-4}",
                        "cannot stand beside",
                        "masks:\n- {on: T, with: show-last-4}",
                        "column is missing",
                        "filters:\n- {on: T, where: id = 'x', to: []}",
                        "does not fit the column 'id'",
                        "filters:\n- {on: T, to: []}",
                        "where is missing",
                        "filters:\n- {on: T, all-rows: true}",
                        "to is missing",
                        "filters:\n- {on: T, all-rows: true, where: id = 1, to: []}",
                        "keep one",
                        "filters:\n- {on: Tx, all-rows: true, to: []}",
                        "does not exist",
                        "filters:\n- {on: T, all-rows: true, to: nobody}",
                        "nobody not found")
                .forEach((yaml, cause) -> assertThat(root("apply %s", file(yaml.replace("on: T", "on: " + people)))
                                .err())
                        .contains("access.yaml:2", cause));
        assertThat(obligationsOf(ana, people)).isEmpty();
    }

    @Test
    void aCallerWhoDoesNotManageTheTableLearnsNothingOfItsColumns() {
        String yaml = "masks: [{on: %s, column: nope, with: show-last-4}]".formatted(people);

        assertThat(Cli.as(ana).run("apply %s", file(yaml)).err())
                .contains("CATALOG_MANAGE_ACCESS")
                .doesNotContain("nope");
        rig.allow(ana, Privilege.CATALOG_MANAGE_ACCESS, hr);
        assertThat(Cli.as(ana).run("apply %s", file(yaml)).err()).contains("no column 'nope'");
        assertThat(Cli.as(ana)
                        .run("apply %s", file("masks: [{tag: PII, with: show-last-4}]"))
                        .err())
                .contains("on the service");
    }

    @Test
    void enginesAndWorkersAreDeclaredByGrantsOnTheService() {
        root("grant SERVICE_ENFORCE_RESTRICTIONS --on-service --to %s", analysts)
                .json();
        root(
                        "apply %s",
                        file("grants: [{allow: SERVICE_BUILD_COPIES, kind: service, to: 'principal:%s'}]"
                                .formatted(etl.name())))
                .json();

        assertThat(exportAppliesAsNoChange()).contains("SERVICE_ENFORCE_RESTRICTIONS", "SERVICE_BUILD_COPIES");
        Client polaris = admin.http().under("/api/management/v1");
        List.of(
                        "/principal-roles",
                        "/principal-roles/%s/catalog-roles/prod".formatted(analysts),
                        "/principals/%s/principal-roles".formatted(etl.name()))
                .forEach(path -> polaris.get(path).expect(200));
        assertThat(polaris.put(
                                "/catalogs/prod/catalog-roles/%s-role/grants".formatted(ana.name()),
                                "{'grant':{'type':'catalog','privilege':'SERVICE_BUILD_COPIES'}}")
                        .expect(400)
                        .message())
                .contains("SERVICE_BUILD_COPIES");
        root("revoke SERVICE_ENFORCE_RESTRICTIONS --on-service --from %s", analysts)
                .json();
        assertThat(run(admin, "export").out()).doesNotContain("SERVICE_ENFORCE_RESTRICTIONS");
    }

    private String exportAppliesAsNoChange() {
        String yaml = run(admin, "export").out();
        assertThat(root("apply %s --prune", file(yaml)).json().get("changes")).isEmpty();
        return yaml;
    }
}

package io.floegate.loadtests;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Child;
import io.floegate.loadtests.harness.Product;
import io.floegate.loadtests.programs.Lakehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Spark with OpenLineage's own listener, set up as the manual says, and PyIceberg with none. {@code users.email} has a restricted tag. */
@Tag("programs")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LineageIT {
    private static final String API = "/api/floegate/v1";

    private Path dir;
    private Lakehouse lakehouse;
    private Product product;
    private Api root;
    private Api analyst;

    @BeforeAll
    void start() throws Exception {
        dir = Product.newDirectory("lineage");
        lakehouse = new Lakehouse(dir);
        lakehouse.addCatalog("prod", lakehouse.minio(), Lakehouse.STS);
        lakehouse.startGateway("");
        product = lakehouse.product();
        root = product.asRoot().api();
        Api.Credentials etl = addPrincipal("etl", "CATALOG_MANAGE_CONTENT");
        analyst = product.api().loggedIn(addPrincipal("analyst", "reader"));

        Matcher settings = Pattern.compile("(?s)```properties\n(spark\\.extraListeners.*?)\n```")
                .matcher(Files.readString(Product.home().resolve("docs/lineage.md")));
        assertThat(settings.find()).isTrue();
        lakehouse.startSpark(settings.group(1)
                .replace("http://127.0.0.1:8181", product.api().url())
                .replace(
                        "LINEAGE_KEY",
                        product.cli("lineage", "key", "create", "etl").strip())
                .split("\n"));
        lakehouse.spark().attach("lake", product.api().url(), "prod", etl);

        lakehouse.sql("CREATE NAMESPACE lake.ol");
        lakehouse.sql("CREATE TABLE lake.ol.users (id INT, region STRING, email STRING) USING iceberg");
        lakehouse.sql("INSERT INTO lake.ol.users VALUES (1, 'EU', 'a@example.com')");
        lakehouse.sql("CREATE VIEW lake.ol.contacts AS SELECT id, region, email AS contact FROM lake.ol.users");
        root.call("POST", API + "/tags", "{\"tag\":\"PII\",\"on\":\"prod.ol.users\",\"column\":\"email\"}");
        root.call("PUT", API + "/restrictions", "{\"tag\":\"PII\"}");
    }

    @AfterAll
    void stop() {
        lakehouse.close();
    }

    private Api.Credentials addPrincipal(String name, String rights) throws Exception {
        Api.Credentials login = product.asRoot().createPrincipalWithoutRoles(name);
        product.cli("grant", rights, "--on", "prod", "--to", "principal:" + name);
        if (!rights.equals("reader")) {
            root.call("POST", API + "/clearances", "{\"tag\":\"PII\",\"to\":\"principal:%s\"}".formatted(name));
        }
        return login;
    }

    /** The listener sends its events in order, so all earlier ones have come once a further copy has its edge. */
    private void awaitEvents(String after) {
        lakehouse.sql(
                "CREATE TABLE lake.ol.after_%s USING iceberg AS SELECT email FROM lake.ol.users".formatted(after));
        await().atMost(Duration.ofMinutes(1)).until(() -> statusOf("after_" + after) == 403);
    }

    private int statusOf(String table) {
        return analyst.statusOf("/v1/prod/namespaces/ol/tables/" + table);
    }

    private List<String> taggedColumns(String table) {
        return root.call("GET", API + "/tags?on=prod.ol." + table, "")
                .get("tags")
                .valueStream()
                .map(tag -> tag.get("column").asText("*"))
                .toList();
    }

    @Test
    void eachTargetOfSparkIsOpenOrClosedAsItsColumnsSay() {
        Map<String, String> queries = Map.of(
                "eu", "SELECT id, region FROM lake.ol.users",
                "emails", "SELECT id, email FROM lake.ol.users",
                "counted", "SELECT count(*) AS n FROM lake.ol.users",
                "counted_eu", "SELECT count(*) AS n FROM lake.ol.users WHERE region = 'EU'",
                "by_region", "SELECT region, count(*) AS n FROM lake.ol.users GROUP BY region",
                "view_regions", "SELECT id, region FROM lake.ol.contacts",
                "view_contacts", "SELECT id, contact FROM lake.ol.contacts",
                "subquery", "SELECT id, (SELECT max(email) FROM lake.ol.users) AS last FROM lake.ol.users");
        queries.forEach(
                (table, query) -> lakehouse.sql("CREATE TABLE lake.ol.%s USING iceberg AS %s".formatted(table, query)));
        lakehouse.sql("CREATE OR REPLACE TABLE lake.ol.eu USING iceberg AS SELECT region FROM lake.ol.users");
        for (String table : List.of("merged", "merged_regions")) {
            lakehouse.sql("CREATE TABLE lake.ol.%s (id INT, note STRING) USING iceberg".formatted(table));
        }
        String merge =
                "MERGE INTO lake.ol.%s t USING lake.ol.users s ON t.id = s.id %s WHEN NOT MATCHED THEN INSERT (id, note) VALUES (s.id, s.region)";
        lakehouse.sql(merge.formatted("merged", "WHEN MATCHED THEN UPDATE SET note = s.email"));
        lakehouse.sql(merge.formatted("merged_regions", ""));
        awaitEvents("all");

        assertThat(Stream.concat(queries.keySet().stream(), Stream.of("merged", "merged_regions"))
                        .collect(groupingBy(this::statusOf, toSet())))
                .isEqualTo(Map.of(
                        200, Set.of("eu", "counted", "counted_eu", "by_region", "view_regions", "merged_regions"),
                        403, Set.of("emails", "view_contacts", "subquery", "merged")));
        assertThat(Stream.of("emails", "view_contacts", "subquery"))
                .map(this::taggedColumns)
                .containsExactly(List.of("email"), List.of("contact"), List.of("last"));
        assertThat(root.call("GET", API + "/lineage/unmatched", "").get("datasets"))
                .isEmpty();
    }

    @Test
    void onlyTheCopyThatNobodyReportedIsSuggested() throws Exception {
        lakehouse.sql("SELECT * FROM lake.ol.users");
        lakehouse.sql("CREATE TABLE lake.ol.unrelated (id INT) USING iceberg");
        lakehouse.sql("INSERT INTO lake.ol.unrelated VALUES (1)");
        String script =
                Path.of("src/test/python/unreported.py").toAbsolutePath().toString();
        Child.run(
                dir,
                Map.of(),
                List.of(
                        "python",
                        script,
                        product.api().url(),
                        "prod",
                        addPrincipal("notebook", "CATALOG_MANAGE_CONTENT").joined()));

        await().atMost(Duration.ofMinutes(1))
                .until(() -> root.call("GET", API + "/alerts", "").toString().contains("py_copy"));
        JsonNode suggestions =
                root.call("GET", API + "/lineage/suggestions", "").get("suggestions");
        assertThat(suggestions)
                .map(one ->
                        one.get("source").asText() + " > " + one.get("target").asText())
                .containsExactly("prod.ol.users > prod.ol.py_copy");
        assertThat(statusOf("py_copy")).isEqualTo(200);

        product.cli("lineage", "accept", suggestions.at("/0/id").asText());
        assertThat(statusOf("py_copy")).isEqualTo(403);
        assertThat(product.cli("audit", "replay")).contains("With another result: 0");
    }
}

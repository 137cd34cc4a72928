package io.floegate.gateway.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Minio;
import io.floegate.gateway.http.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A realm's life, told to a real node, in which every type of event happens. A new type gets its scene here. */
final class SampleStory {
    private static final ObjectPath SALES = Lake.CATALOG.child(Kind.NAMESPACE, "sales");
    private static final ObjectPath LAB = Lake.CATALOG.child(Kind.NAMESPACE, "lab");
    private static final ObjectPath ORDERS = SALES.child(Kind.TABLE, "orders");
    private static final ObjectPath DRAFT = LAB.child(Kind.TABLE, "orders");
    private static final ObjectPath REPORT = SALES.child(Kind.VIEW, "report");

    private final Deployment node;
    private final Client upstream;
    private final Map<String, Cli> logins = new HashMap<>();
    private final List<Instant> moments = new ArrayList<>();
    private final List<String> decisions = new ArrayList<>();

    /** @param upstream the catalog, behind the gateway's back */
    SampleStory(Deployment node, Client upstream) {
        this.node = node;
        this.upstream = upstream;
    }

    void tell() throws IOException {
        for (ObjectPath path : List.of(SALES, LAB, ORDERS, DRAFT, REPORT)) {
            Lake.create(node.rootsCatalog(), path);
        }
        root("catalog sync prod");
        aChangeInParts();
        people();
        grants();
        jobs();
        requests();
        tags();
        tables();
        leftoversAndRepeats();
        reportedLineage();
        rowsAndColumns();
        governing();
        signingOut();
    }

    /** What later versions are asked, as command lines. They have no upstream to ask in their turn. */
    List<String> questions() {
        var questions = new ArrayList<>(List.of(
                "export",
                "grants --on prod",
                "request list",
                "token list",
                "tag list",
                "key list",
                "alerts",
                "catalog leftovers prod",
                "lineage key list",
                "lineage unmatched",
                "lineage suggestions",
                "mask list",
                "filter list",
                "review list",
                "audit who-can TABLE_READ_DATA prod.lab.people"));

        for (Instant moment : moments) {
            questions.add("audit who-can TABLE_READ_DATA %s --at %s".formatted(ORDERS, moment));
            questions.add("audit who-can TABLE_ADD_SNAPSHOT %s --at %s".formatted(ORDERS, moment));
        }
        questions.add("audit can etl --at " + moments.get(1));
        questions.add("audit diff %s %s".formatted(moments.get(0), moments.get(moments.size() - 1)));
        questions.add("audit log --tag PII --kind commit");
        decisions.forEach(id -> questions.add("explain " + id));
        return questions;
    }

    /** Its padding compresses well, and the next file prunes it. */
    private void aChangeInParts() throws IOException {
        apply(IntStream.range(0, 29)
                .mapToObj(i -> "  padded%d: {properties: {pad: %s}}\n".formatted(i, "x".repeat(32_000)))
                .collect(joining("", "roles:\n  analysts: {}\n", "")));
        apply("""
                roles:
                  analysts: {properties: {team: finance}}
                  loaders: {}
                grants:
                  - {allow: reader, on: prod.sales, to: analysts, reason: CHG-1}
                  - {allow: reader, on: prod.lab, to: analysts}
                  - {allow: reader, on: prod.sales.orders, to: 'group:risk'}
                  - {allow: writer, on: prod.sales.orders, to: loaders, refs: ['audit_*']}
                """);
    }

    private void people() {
        for (String name : List.of("alice", "etl", "scheduler", "leaver")) {
            JsonNode made = root("principal create " + name + " --environment prod");
            logins.put(
                    name,
                    new Cli(Map.of(
                            "FLOEGATE_URL", node.http().base().toString(),
                            "FLOEGATE_CLIENT_ID", made.findValue("clientId").asText(),
                            "FLOEGATE_CLIENT_SECRET",
                                    made.findValue("clientSecret").asText())));
        }
        root("role assign analysts alice");
        root("role assign analysts leaver");
        root("role assign loaders etl");
        root("principal link leaver --provider corp --subject 1001");
        node.logIn(logins.get("etl").env().get("FLOEGATE_CLIENT_ID"), "wrong").expect(401);
        mark();
        root("principal link leaver --provider corp --subject 1001 --undo");
        root("principal reset leaver");
        root("role unassign analysts leaver");
        root("principal delete leaver");
    }

    private void grants() {
        note(append(catalogOf("etl"), 1, "audit_1").expect(200));
        note(append(catalogOf("etl"), 2, "main").expect(403));
        note(catalogOf("alice").get(Lake.url(ORDERS)).expect(200));
        root("grant writer --on prod.sales.orders --to principal:etl --for 10m --reason CHG-2");
        append(catalogOf("etl"), 2, "main").expect(200);
        root("deny reader --on prod.sales.orders --to principal:alice");
        note(catalogOf("alice").get(Lake.url(ORDERS)).expect(403));
        mark();
        root("revoke reader --on prod.sales.orders --from principal:alice --deny");
        root("inherit off prod.sales.report");
        catalogOf("alice").get(Lake.url(REPORT)).expect(404);
        catalogOf("etl")
                .with("X-Floegate-Environment", "dev")
                .get(Lake.url(ORDERS))
                .expect(403);
        assertThat(logins.get("alice")
                        .run("grant writer --on prod.sales --to analysts")
                        .status())
                .isOne();
        node.clock.skip(Duration.ofMinutes(11));
        note(append(catalogOf("etl"), 3, "main").expect(403));
        mark();
    }

    private void jobs() {
        root("grant PRINCIPAL_IMPERSONATE --on principal:etl --to principal:scheduler");
        Client job = node.catalog(
                as("scheduler", "token --principal etl --on prod.sales.orders --as writer --for 2h --job nightly")
                        .get("access_token")
                        .asText());
        note(append(job, 3, "audit_2").expect(200));
        root("stop --job nightly --reason INC-1");
        job.get(Lake.url(ORDERS)).expect(401);
        root("stop --job nightly --undo");
    }

    private void requests() throws IOException {
        root("approve " + request("alice", "request writer,ddl --on prod.sales.orders --for 2h --reason CHG-3"));
        root("reject " + request("etl", "request maintainer --on prod.sales --for 1h --reason CHG-4"));
        request("etl", "request reader --on prod.lab --for 1h --reason CHG-5");

        Minio.put("sales/orders/data/orphan");
        Path list = Files.writeString(node.dir.resolve("orphans"), "s3://lake/sales/orders/data/orphan");
        root("approve " + request("alice", "delete-files prod.sales.orders --reason CHG-6 --list " + list));

        node.rootsCatalog()
                .post(Lake.url(DRAFT), Lake.commit("{'action':'set-properties','updates':{'comment':'new'}}"))
                .expect(200);
        String promotion = request("alice", "promote plan prod.lab.orders prod.sales.orders --reason CHG-7");
        root("approve " + promotion);
        as("alice", "promote apply " + promotion);
        mark();
    }

    private void tags() {
        root("tag add PII.EMAIL kafka://broker/users --column email");
        root("lineage add kafka://broker/users prod.lab.orders --column email=id");
        root("lineage add kafka://broker/users prod.sales.report");
        root("lineage remove kafka://broker/users prod.sales.report");
        root("tag add DRAFT prod.lab");
        root("tag restrict DRAFT");
        root("tag restrict DRAFT --undo");
        root("tag remove DRAFT prod.lab");
        root("tag clear PII --to analysts");
        root("tag clear PII --to loaders --for 1h");
        root("tag restrict PII");
        root("tag clear PII --to loaders --undo");
        catalogOf("alice").get(Lake.url(ORDERS)).expect(200);
        note(catalogOf("etl").get(Lake.url(ORDERS)).expect(403));
        mark();
    }

    private void tables() {
        Client catalog = node.rootsCatalog();
        ObjectPath scratch = Lake.create(catalog, Lake.CATALOG.child(Kind.NAMESPACE, "scratch"));
        ObjectPath renamed = scratch.child(Kind.TABLE, "renamed");
        catalog.post("/tables/rename", Lake.rename(Lake.table(catalog, scratch, "first"), renamed))
                .expect(204);
        catalog.post(
                        Lake.url(renamed),
                        "{'requirements':[{'type':'assert-current-schema-id','current-schema-id':9}],'updates':[%s]}"
                                .formatted(Lake.SET_PROPERTY))
                .expect(409);
        catalog.delete(Lake.url(renamed)).expect(204);
        root("grant reader --on prod.scratch --to analysts");
        catalog.delete(Lake.url(scratch)).expect(204);
        catalog.post(Lake.collection(DRAFT), "{'name':'staged','schema':%s,'stage-create':true}".formatted(Lake.SCHEMA))
                .expect(200);

        upstream.delete(Lake.url(Lake.table(catalog, LAB, "vanished"))).expect(204);
        root("catalog sync prod");
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> root("alerts").findValuesAsText("kind").contains("changed-outside"));
    }

    private void leftoversAndRepeats() {
        Client catalog = node.rootsCatalog();
        ObjectPath pay = Lake.table(catalog, LAB, "pay");
        root("deny reader --on prod.lab.pay --to analysts");
        Minio.put("lab/pay/data/left");
        Client keyed = catalog.with("Idempotency-Key", UUID.randomUUID().toString());
        keyed.post(Lake.collection(pay), Lake.definition(pay)).expect(409);
        keyed.delete(Lake.url(pay)).expect(204);
        keyed.delete(Lake.url(pay)).expect(204);

        root("grant ddl --on prod.lab --to principal:alice");
        String inItsPlace = "{'name':'pay','schema':%s,'location':'s3://lake/lab/pay'}".formatted(Lake.SCHEMA);
        note(catalogOf("alice").post(Lake.collection(pay), inItsPlace).expect(403));
        catalog.post(Lake.collection(pay), inItsPlace).expect(200);
        root("catalog leftovers prod --release s3://lake/lab/staged");

        String overlong = Lake.SCHEMA.replace("'name':'id'", "'name':'%s'".formatted("x".repeat(2000)));
        catalog.post(Lake.collection(pay), "{'name':'partly_described','schema':%s}".formatted(overlong))
                .expect(200);
    }

    private void reportedLineage() {
        root("tag clear PII --to principal:alice");
        root("grant writer --on prod.lab --to principal:alice");
        root("lineage key revoke " + root("lineage key create etl").get("id").asText());
        Client reporter = node.http()
                .bearing(root("lineage key create alice --for 30d --note spark")
                        .get("key")
                        .asText());
        String event =
                "{'eventTime':'2026-01-01T00:00:00Z','eventType':'START','run':{'runId':'1'},'job':{'namespace':'n','name':'j'},"
                        + "'inputs':[{'namespace':'trino://t:1','name':'prod.lab.orders'}],'outputs':[{'namespace':'%s','name':'%s'%s}]}";
        String columns =
                ",'facets':{'columnLineage':{'fields':{'id':{'inputFields':[{'namespace':'trino://t:1','name':'prod.lab.orders','field':'id'}]}}}}";
        Map.of("prod.lab.awaited", columns, "prod.lab.partly_described", "", "lake.lab.mapped", "")
                .forEach(
                        (name, facets) -> reporter.post("/api/v1/lineage", event.formatted("trino://t:1", name, facets))
                                .expect(200));
        Stream.of("kept", "ignored")
                .forEach(name -> reporter.post("/api/v1/lineage", event.formatted("s3://exports", "daily/" + name, ""))
                        .expect(200));
        Lake.table(node.rootsCatalog(), LAB, "awaited");
        root("lineage map trino://t:1/lake.lab.mapped " + Lake.table(node.rootsCatalog(), LAB, "mapped"));
        root("lineage ignore s3://exports/daily/ignored");

        Client job = catalogOf("alice").with("X-Floegate-Job", "notebook");
        job.get(Lake.url(DRAFT)).expect(200);
        for (String name : List.of("accepted", "dismissed", "open")) {
            String added = Lake.addSnapshot(1).replace("file:/", "s3://lake/lab/%s/".formatted(name));
            job.post(Lake.url(Lake.table(node.rootsCatalog(), LAB, name)), Lake.commit(added, Lake.setRef("main", 1)))
                    .expect(200);
        }
        node.clock.skip(Duration.ofSeconds(20));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> Collections.frequency(root("alerts").findValuesAsText("principal"), "alice") == 3);
        JsonNode suggestions = root("lineage suggestions").get("suggestions");
        root("lineage accept " + suggestions.at("/0/id").asText());
        root("lineage dismiss " + suggestions.at("/1/id").asText());
    }

    private void rowsAndColumns() {
        ObjectPath people = LAB.child(Kind.TABLE, "people");
        String schema = Lake.SCHEMA.replace("]}", ",{'id':2,'name':'region','required':false,'type':'string'}]}");
        node.rootsCatalog()
                .post(Lake.collection(people), "{'name':'people','schema':%s}".formatted(schema))
                .expect(200);
        root("tag add STAFF.ID prod.lab.people --column id");
        root("mask add --tag STAFF --with sha-256-global --except analysts --except group:hr --for 3650d --reason law");
        root("mask add prod.lab.people --column region --with show-first-4 --except principal:root");
        root("mask remove "
                + root("mask add prod.lab.people --column id --with replace-with-null")
                        .get("id")
                        .asText());
        root("filter add prod.lab.people --all-rows --to principal:root");
        root(
                "filter add prod.lab.people --where NOT(id=7)AND(region='EU'OR(starts_with(region,'E'))) --to principal:alice --for 3650d --reason contract");
        root("filter remove "
                + root("filter add prod.lab.people --where id>0 --to analysts")
                        .get("id")
                        .asText());

        Client reader = catalogOf("alice");
        note(reader.post(Lake.url(people), Lake.commit(Lake.addSnapshot(1).replace("file:/", "s3://lake/lab/people/")))
                .expect(403));
        note(reader.get(Lake.url(people) + "/credentials").expect(200));
        root("grant SERVICE_ENFORCE_RESTRICTIONS,SERVICE_BUILD_COPIES --on-service --to principal:alice");
        note(reader.get(Lake.url(people)).expect(200));
        note(node.rootsCatalog()
                .post(
                        Lake.collection(people),
                        "{'name':'among_copies','schema':%s,'location':'s3://lake/filtered/t'}".formatted(schema))
                .expect(403));
    }

    private void governing() {
        root("namespace create prod.team");
        root("owner set prod.team --to principal:alice");
        ObjectPath table = Lake.table(catalogOf("alice"), Lake.CATALOG.child(Kind.NAMESPACE, "team"), "owned");
        note(catalogOf("alice").get(Lake.url(table)).expect(200));
        as("alice", "grant reader --on prod.team --to analysts --for 3650d --reason reports");
        as("alice", "grant writer --on prod.team.owned --to principal:alice --ref audit_*");
        String review =
                root("review open Q1 --on prod.team --due 14d").get("id").asText();
        as("alice", "review keep %s 2 --reason needed".formatted(review));
        root("review close %s --revoke-unanswered".formatted(review));
        JsonNode secret = root("principal create leaver").get("credentials");
        root("principal expire leaver --in 3650d");
        root("principal disable leaver --reason left");
        node.http()
                .logIn(
                        secret.get("clientId").asText(),
                        secret.get("clientSecret").asText())
                .expect(400);
    }

    private void signingOut() {
        Map<String, String> login = logins.get("alice").env();
        node.http()
                .bearing(node.token(login.get("FLOEGATE_CLIENT_ID"), login.get("FLOEGATE_CLIENT_SECRET")))
                .post("/api/floegate/v1/sign-outs", "{}")
                .expect(200);
    }

    private static Answer append(Client catalog, long snapshot, String ref) {
        String added = Lake.addSnapshot(snapshot).replace("file:/", "s3://lake/sales/orders/");
        return catalog.post(Lake.url(ORDERS), Lake.commit(added, Lake.setRef(ref, snapshot)));
    }

    private void apply(String yaml) throws IOException {
        root("apply --prune " + Files.writeString(node.dir.resolve("access.yaml"), yaml));
    }

    private String request(String principal, String line) {
        return as(principal, line).findValue("id").asText();
    }

    private JsonNode root(String line) {
        return node.root().run("%s", line).json();
    }

    private JsonNode as(String principal, String line) {
        return logins.get(principal).run("%s", line).json();
    }

    private Client catalogOf(String principal) {
        Map<String, String> login = logins.get(principal).env();
        return node.catalog(node.token(login.get("FLOEGATE_CLIENT_ID"), login.get("FLOEGATE_CLIENT_SECRET")));
    }

    private void mark() {
        moments.add(node.clock.instant().truncatedTo(ChronoUnit.MILLIS));
        node.clock.skip(Duration.ofSeconds(1));
    }

    private void note(Answer answer) {
        decisions.add(answer.header(Reply.DECISION_HEADER));
    }
}

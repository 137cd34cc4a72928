package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.grants.GrantTerms;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.config.AccessFileReader;
import io.floegate.gateway.config.AccessFileWriter;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.projections.state.AccessState;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The command, both APIs and an access file make the same grant of the same text, or all refuse it. */
class TypedValuesTest {
    @TempDir
    private Path directory;

    private final Rig rig = Rig.shared();
    private final User rootUser = rig.root();
    private final Admin root = Admin.of(rootUser);
    private final Cli cli = Cli.as(rootUser);
    private final ObjectPath sales = Lake.namespace(rootUser.catalog(), "sales");

    /** For each way in, the stored grants of a deny, or the error. */
    private List<Object> denyEachWay(String what, String refs, String until) throws IOException {
        var results = new ArrayList<Object>();
        String role = root.role();
        var err = new StringWriter();
        int status = Main.run(
                cli.env(),
                new PrintWriter(new StringWriter()),
                new PrintWriter(err, true),
                "deny",
                what,
                "--on",
                sales.toString(),
                "--to",
                role,
                "--ref",
                refs,
                "--until",
                until);
        results.add(status == 0 ? grantsOf(role) : err.toString());

        role = root.role();
        Answer answer = root.grant(
                what,
                sales,
                role,
                "'effect':'deny'",
                "'refs':['%s']".formatted(refs),
                "'expiresAt':'%s'".formatted(until));
        results.add(answer.status() == 201 ? grantsOf(role) : answer.expect(400).message());

        for (String form : List.of("'%s'", "['%s']")) {
            role = root.role();
            Cli.Result applied = apply("grants: [{deny: '%s', on: %s, to: %s, refs: %s, expires-at: '%s'}]"
                    .formatted(what, sales, role, form.replace("%s", refs), until));
            results.add(applied.status() == 0 ? grantsOf(role) : applied.err());
        }
        return results;
    }

    private Cli.Result apply(String yaml) throws IOException {
        return cli.run("apply %s", Files.writeString(directory.resolve("access.yaml"), yaml));
    }

    private List<String> grantsOf(String role) {
        AccessState state = rig.state();
        return Directory.grantsOf(
                        state, Grantee.role(Directory.role(state, null, role).id()))
                .map(grant ->
                        "%s %s %s".formatted(grant.privilege(), String.join("+", grant.refs()), grant.expiresAt()))
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            ignoreLeadingAndTrailingWhitespace = false,
            value = {
                "TABLE_DROP,TABLE_LIST|main,release|2040-01-31|main+release 2040-01-31T00:00:00Z",
                "table_drop, Table_List,| release , audit_* |2040/1/31 9:00 utc|audit_*+release 2040-01-31T09:00:00Z",
                " TABLE_LIST ,TABLE_DROP|\u00a0main,main|\u00a02040-01-31 10:00+0100|main 2040-01-31T09:00:00Z",
                "TABLE_DROP,TABLE_LIST|`a,b`,`c d`,Main|2040-01-31t09:00:00.5z|Main+a,b+c d 2040-01-31T09:00:00.500Z"
            })
    void theSameTextMakesTheSameGrants(String what, String refs, String until, String terms) throws IOException {
        assertThat(denyEachWay(what, refs, until))
                .hasSize(4)
                .containsOnly(List.of("TABLE_DROP " + terms, "TABLE_LIST " + terms));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"main release", "main;release", "main|release", "[main]", "main,", ",", "", "`main", "‘main’"})
    void refsThatCouldBeMisreadAreRefusedEverywhere(String refs) throws IOException {
        assertThat(denyEachWay("writer", refs, "2040-01-31"))
                .allSatisfy(
                        error -> assertThat(error.toString()).contains("must be patterns with commas between them"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2040-01-31 09:00", "01/02/2040", "2040-02-30"})
    void timesThatCouldBeMisreadAreRefusedEverywhere(String until) throws IOException {
        assertThat(denyEachWay("writer", "main", until))
                .allSatisfy(error -> assertThat(error.toString()).contains("must be a date, or a time with its zone"));
    }

    @Test
    void aDenyForTwoRefsGuardsBoth() {
        ObjectPath orders = Lake.table(rootUser.catalog(), sales, "orders");
        User etl = rig.user("etl");
        root.grant("writer", sales, Admin.direct(etl)).expect(201);
        cli.run("deny writer --on %s --to principal:%s --ref main,release --until 2040-01-31", orders, etl.name())
                .json();
        Function<String, Answer> move =
                ref -> etl.catalog().post(Lake.url(orders), Lake.commit(Lake.addSnapshot(1), Lake.setRef(ref, 1)));

        move.apply("main").expect(403);
        move.apply("release").expect(403);
        move.apply("draft").expect(200);
    }

    @Test
    void polarissApiReadsThemAlike() {
        String role = root.role();
        String carrier = Admin.carrier(root.grant("TABLE_LIST", sales, role));

        root.polaris()
                .put(
                        "/catalogs/prod/catalog-roles/" + carrier + "/grants",
                        "{'grant':{'type':'Namespace','namespace':['%s'],'privilege':'TABLE_DROP','refs':['main, release'],'expiresAt':'2040-01-31'}}"
                                .formatted(sales.name()))
                .expect(201);

        assertThat(grantsOf(role)).contains("TABLE_DROP main+release 2040-01-31T00:00:00Z");
    }

    @Test
    void anExportQuotesAPatternThatWouldReadAsSeveral() {
        List<String> refs = List.of("a,b", "c `d`", "main");
        var entry = new AccessFile.GrantEntry(
                Effect.DENY, List.of("writer"), AccessFile.Place.of(sales), "loaders", null, null, refs, null);
        String yaml = AccessFileWriter.yaml(
                new AccessFile(List.of(), List.of(), List.of(entry), List.of(), AccessFile.Tags.NONE));

        assertThat(GrantTerms.of(AccessFileReader.read("export", yaml).grants().get(0))
                        .refs())
                .isEqualTo(refs);
    }

    @ParameterizedTest
    @CsvSource({"90m, PT1H30M", "1H 30min, PT1H30M", "' 2 Hours ', PT2H", "1 day, P1D", "2w, P14D", "pt30m, PT30M"})
    void aLengthTakesItsUsualSpellings(String length, Duration meant) {
        Answer granted = root.grant(
                "TABLE_LIST", sales, root.role(), "'notBefore':'2040-01-01'", "'for':'%s'".formatted(length));

        assertThat(granted.expect(201).json().at("/grants/0/expiresAt").asText())
                .isEqualTo(Instant.parse("2040-01-01T00:00:00Z").plus(meant).toString());
    }

    @ParameterizedTest
    @CsvSource({"1M, minutes or months", "30, with a unit", "1.5h, whole number", "1 month, with a unit"})
    void aLengthThatCouldBeMisreadIsRefused(String length, String complaint) {
        assertThat(root.grant("TABLE_LIST", sales, root.role(), "'for':'%s'".formatted(length))
                        .expect(400)
                        .message())
                .contains(complaint);
    }

    @Test
    void listsOfTagsAndWordsOfChoiceReadAsInAFile() {
        ObjectPath source = Lake.table(rootUser.catalog(), sales, "source");
        ObjectPath copy = Lake.table(rootUser.catalog(), sales, "copy");

        JsonNode edge = cli.run("lineage add %s %s --block pii.email,PII.PHONE --propagation two-to-one", source, copy)
                .json();

        assertThat(edge.findValue("blocked")).map(JsonNode::asText).containsExactly("PII.EMAIL", "PII.PHONE");
        assertThat(edge.findValue("propagation").asText()).isEqualTo("TWO_TO_ONE");
        assertThat(cli.run("request list --status Pending").json())
                .isEqualTo(cli.run("request list --status pending").json());
    }
}

package io.floegate.gateway.audit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.User;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Replaying real requests under other access, or another policy. */
class WhatIfTest extends AuditedRealm {

    @Test
    void aWhatIfTellsWhichRealRequestsAChangeWouldHaveTurned(@TempDir Path directory) throws IOException {
        User analyst = rig.user("analyst");
        Instant since = rig.clock().instant();
        append(1).expect(200);
        append(2).expect(200);
        analyst.catalog().get(Lake.url(orders)).expect(404);
        Path file = Files.writeString(directory.resolve("access.yaml"), """
                grants:
                  - {deny: writer, on: %1$s, to: %2$s, refs: main}
                  - {allow: reader, on: %1$s, to: 'principal:%3$s'}
                """.formatted(orders, role, analyst.name()));
        root.run("audit export %s", directory.resolve("audit.zip")).json();

        for (Cli.Result result : List.of(
                root.run("audit replay --since %s --access %s", since, file),
                new Cli(Map.of())
                        .run(
                                "audit replay --since %s --access %s --archive %s",
                                since, file, directory.resolve("audit.zip")))) {
            assertThat(result.status()).as(result.err()).isEqualTo(1);
            assertThat(Answer.parse(result.out())
                            .get("differences")
                            .valueStream()
                            .map(group -> Stream.of("principal", "object", "was", "now", "count")
                                    .map(field -> group.get(field).asText())
                                    .collect(joining(" "))))
                    .containsExactly(
                            analyst.name() + " " + orders + " denied allowed 1",
                            etl.name() + " " + orders + " allowed denied 2");
        }
        append(3).expect(200);
    }

    @Test
    void aWhatIfTellsNoAuditorWhichTablesThereAreElsewhere(@TempDir Path directory) {
        ObjectPath own = Lake.namespace(admin.catalog(), "hr");
        Cli limited = auditorOf(own);
        Function<String, Cli.Result> tryOut = yaml -> {
            try {
                return limited.run(
                        "audit replay --access %s", Files.writeString(directory.resolve("access.yaml"), yaml));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        for (String yaml : List.of(
                "grants: [{allow: reader, on: %s, kind: table, to: 'group:x'}]".formatted(orders),
                "grants: [{allow: reader, on: %s.absent, kind: table, to: 'group:x'}]".formatted(sales),
                "principals: {%s: {client-id: guess}}".formatted(etl.name()))) {
            assertThat(tryOut.apply(yaml).err())
                    .as(yaml)
                    .contains(yaml.startsWith("principals") ? "takes SERVICE_MANAGE_ACCESS" : "takes AUDIT_READ on");
        }
        assertThat(tryOut.apply("grants: [{allow: reader, on: %s, to: 'group:x'}]".formatted(own))
                        .json()
                        .get("differences"))
                .isEmpty();
    }

    @Test
    void aWhatIfOnAMisspelledTableSaysThatItMetNoRequest(@TempDir Path directory) throws IOException {
        append(1).expect(200);
        Path file = Files.writeString(
                directory.resolve("access.yaml"),
                "grants: [{deny: writer, on: %1$s.ordrs, to: %2$s}, {allow: reader, on: %1$s, to: %2$s}]"
                        .formatted(sales, role));

        assertThat(root.run("audit replay --since 1h --access %s", file).json().get("unknown"))
                .singleElement()
                .asString()
                .contains("namespace " + sales + ".ordrs");
    }

    @Test
    @Tag("programs")
    void aPolicyIsTriedOutAtTheGatewayAndOnAnArchiveWithoutComingIntoForce(@TempDir Path directory) {
        Instant since = rig.clock().instant();
        append(1).expect(200);
        etl.catalog().get(Lake.url(orders)).expect(200);
        Path archive = directory.resolve("audit.zip");
        root.run("audit export %s", archive).json();
        String question = "audit replay --since %s --policy ../policy-bundles/examples/release-job".formatted(since);

        for (Cli.Result result :
                List.of(root.run("%s", question), new Cli(Map.of()).run("%s --archive %s", question, archive))) {
            assertThat(result.status()).as(result.err()).isEqualTo(1);
            assertThat(Answer.parse(result.out())
                            .get("differences")
                            .valueStream()
                            .map(group -> Stream.of("principal", "was", "now", "count", "reason")
                                    .map(field -> group.get(field).asText())
                                    .collect(joining(" "))))
                    .singleElement()
                    .asString()
                    .startsWith(etl.name() + " allowed denied 1")
                    .contains("only the release job moves main of " + orders);
        }
        assertThat(auditorOf(sales).run("%s", question).err()).contains("takes SERVICE_MANAGE_ACCESS");
        append(2).expect(200);
    }
}

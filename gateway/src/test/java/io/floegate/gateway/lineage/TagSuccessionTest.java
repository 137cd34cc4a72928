package io.floegate.gateway.lineage;

import static io.floegate.gateway.lineage.Scene.inTrino;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.lineage.Scene.Dataset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A table that takes a tagged table's name takes its tags. */
class TagSuccessionTest {
    private final Scene scene = new Scene(Rig.shared());

    private void drop(ObjectPath table) {
        scene.job.catalog().delete(Lake.url(table)).expect(204);
    }

    private void addEmail(ObjectPath table) {
        scene.job
                .catalog()
                .post(
                        Lake.url(table),
                        Lake.commit(
                                "{'action':'add-schema','schema':%s}".formatted(Scene.schema("id", "email")),
                                "{'action':'set-current-schema','schema-id':-1}"))
                .expect(200);
    }

    /** As dbt does it. The columns come in another order, and so get other ids. */
    private void rebuild(ObjectPath table, String... columns) {
        ObjectPath next = scene.table(table.name() + "_tmp", columns);
        scene.rename(table, scene.path(table.name() + "_backup"));
        scene.rename(next, table);
        drop(scene.path(table.name() + "_backup"));
    }

    @Test
    void aTableThatIsRenamedIntoItsPlaceTakesTheTagsByColumnName() {
        rebuild(scene.users, "EMAIL", "id");

        assertThat(scene.isClosed(scene.users)).isTrue();
        assertThat(scene.taggedColumns(scene.users)).containsExactly("EMAIL");
    }

    @Test
    void soDoesOneThatIsCreatedAfterADropOrBehindTheGatewaysBack() {
        drop(scene.users);
        assertThat(scene.taggedColumns(scene.table("users", "email"))).containsExactly("email");

        scene.rig.direct().delete(Lake.url(scene.users)).expect(204);
        assertThat(scene.isClosed(scene.table(scene.rig.direct(), "users", "id", "email")))
                .isTrue();
    }

    @Test
    void aManagersRemovalStandsThroughTheNextRebuild() {
        rebuild(scene.users, "email");
        scene.root
                .run("tag remove %s %s --column email", scene.pii, scene.users)
                .json();
        assertThat(scene.isClosed(scene.users)).isFalse();

        rebuild(scene.users, "email");
        assertThat(scene.isClosed(scene.users)).isFalse();
    }

    @Test
    void aTableWithoutTheColumnStaysOpenUntilItGainsIt() {
        rebuild(scene.users, "id");
        assertThat(scene.isClosed(scene.users)).isFalse();

        addEmail(scene.users);
        assertThat(scene.taggedColumns(scene.users)).containsExactly("email");
    }

    @Test
    void aHolderWithoutTheColumnLeavesItsTagForTheNext() {
        rebuild(scene.users, "id");
        drop(scene.users);
        drop(scene.table("users", "region"));
        scene.rename(scene.table("other", "id", "email"), scene.users);

        assertThat(scene.taggedColumns(scene.users)).containsExactly("email");
    }

    @Test
    void aBackupDoesNotBringBackATagThatAManagerHasRemoved() {
        rebuild(scene.users, "email");
        ObjectPath copy = scene.table("copy", "email");
        scene.report(inTrino(scene.users), inTrino(copy));
        scene.root
                .run("tag remove %s %s --column email", scene.pii, scene.users)
                .json();
        rebuild(scene.users, "email");

        assertThat(scene.isClosed(copy)).isFalse();
    }

    @Test
    void aNamesakeInAnotherCaseNeitherTakesTheTagsNorEndsThem() {
        ObjectPath namesake = scene.table("USERS", "id");
        drop(scene.users);
        addEmail(namesake);
        assertThat(scene.isClosed(namesake)).isFalse();

        drop(namesake);
        assertThat(scene.isClosed(scene.table("users", "email"))).isTrue();
    }

    @Test
    void aTagThatAnUnfinishedRunMayTakeBackIsNoSubstitute() {
        Dataset users = inTrino(scene.users);
        ObjectPath mart = scene.table("mart", "id");
        scene.report(users, inTrino(mart));
        Dataset next = scene.byLocation(scene.table("next", "id"));
        scene.job
                .http()
                .post(LineageApi.MOUNT, Scene.event("START", "j", "{'runId':'1'}", List.of(users), next))
                .expect(200);
        drop(mart);
        scene.rename(scene.path("next"), mart);
        scene.job
                .http()
                .post(
                        LineageApi.MOUNT,
                        Scene.event("COMPLETE", "j", "{'runId':'1'}", List.of(users), next.from(users, "id")))
                .expect(200);

        assertThat(scene.isClosed(mart)).isTrue();
    }

    @Test
    void aTagOnTheWholeTableIsTakenWhateverTheColumns() {
        ObjectPath mart = scene.table("mart", "id");
        scene.root.run("tag add %s %s", scene.pii, mart).json();
        rebuild(mart, "other");

        assertThat(scene.taggedColumns(mart)).containsExactly("*");
    }

    @Test
    void aPropagatedTagGoesOnFollowingItsSourceByOneEdge() {
        ObjectPath mart = scene.table("mart", "id", "contact");
        Dataset users = inTrino(scene.users);
        scene.report(users, inTrino(mart).from(users, "id", "contact=email"));
        IntStream.range(0, 3).forEach(day -> rebuild(mart, "contact", "id"));

        assertThat(scene.taggedColumns(mart)).containsExactly("contact");
        assertThat(scene.root.run("lineage show %s", mart).json().get("edges")).hasSize(1);
        scene.root
                .run("tag remove %s %s --column email", scene.pii, scene.users)
                .json();
        assertThat(scene.isClosed(mart)).isFalse();
    }

    @Test
    void aNameThatWasLeftBeforeTheTagCameGivesNone() {
        rebuild(scene.users, "email");

        assertThat(scene.isClosed(scene.table("users_tmp", "email"))).isFalse();
    }
}

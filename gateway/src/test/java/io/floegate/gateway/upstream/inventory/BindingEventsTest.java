package io.floegate.gateway.upstream.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Tagging;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class BindingEventsTest {
    private static final TagName PII = TagName.parse("PII");
    private static final ObjectPath USERS = new ObjectPath(Kind.TABLE, List.of("prod", "crm", "users"));

    private AccessState state = AccessState.EMPTY;

    private void apply(List<AccessEvent> events) {
        state = AccessFold.apply(state, state.revision() + 1, Instant.EPOCH, List.of(Change.byGateway(events)));
    }

    private Id register(ObjectPath path, boolean overwrite) {
        apply(BindingEvents.created(state, state, path, "one-uuid", overwrite));
        return state.bindings().at(path).orElseThrow().id();
    }

    private void tag(Id table) {
        apply(List.of(new AccessEvent.Tagged(new Tagging(PII, Asset.of(table), null, null))));
    }

    @Test
    void aCopyInAnyCatalogGetsTheTagsThatItsOriginalGetsLater() {
        Id original = register(USERS, false);
        var elsewhere = new ObjectPath(Kind.TABLE, List.of("dev", "scratch", "users"));
        Id copy = register(elsewhere, false);
        tag(original);
        assertThat(state.tags().carriedBy(elsewhere, copy)).containsExactly(PII);
    }

    @Test
    void registeringATaggedTableAgainAndAgainAddsOneEdgeEachTime() {
        Id table = register(USERS, false);
        tag(table);
        for (int i = 0; i < 10; i++) {
            table = register(USERS, true);
        }
        assertThat(state.tags().carriedBy(USERS, table)).containsExactly(PII);
        assertThat(state.tags().lineage().edges()).hasSize(10);
    }

    @Test
    void overwritingATableWithoutTagsLeavesNothingBehind() {
        register(USERS, false);
        Id table = register(USERS, true);
        assertThat(state.bindings().byId()).containsOnlyKeys(table);
    }
}

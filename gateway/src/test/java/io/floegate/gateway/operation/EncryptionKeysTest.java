package io.floegate.gateway.operation;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Preset;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A writer of an encrypted table. */
class EncryptionKeysTest {
    private static final String REMOVE = "{'action':'remove-encryption-key','key-id':'k'}";

    private final Rig rig = Rig.shared();
    private final Client root = rig.root().catalog();
    private final ObjectPath table = Lake.table(root, Lake.namespace(root, "sales"), "t");
    private final User writer = rig.user("writer");

    @BeforeEach
    void grantWriter() {
        Preset.WRITER.privilegesOn(Kind.TABLE).forEach(privilege -> rig.allow(writer, privilege, table));
    }

    @Test
    void anAppendBringsItsKeyButReplacesNone() {
        commit(add("AA=="), Lake.addSnapshot(1), Lake.setRef("main", 1)).expect(200);
        commit(Lake.addSnapshot(2), add("AQ=="), Lake.setRef("main", 2)).expect(200);

        assertThat(root.get(Lake.url(table)).json().findValuesAsText("encrypted-key-metadata"))
                .containsExactly("AA==");
    }

    @Test
    void aKeyWithoutASnapshotAndAnyRemovalAreRefused() {
        assertThat(commit(add("AA==")).expect(403).message()).contains("TABLE_MANAGE_ENCRYPTION_KEYS");
        commit(REMOVE, Lake.addSnapshot(1)).expect(403);
        commit(REMOVE, add("AQ=="), Lake.addSnapshot(1)).expect(403);
    }

    private Answer commit(String... updates) {
        return writer.catalog().post(Lake.url(table), Lake.commit(updates));
    }

    private static String add(String key) {
        return "{'action':'add-encryption-key','encryption-key':{'key-id':'k','encrypted-key-metadata':'%s'}}"
                .formatted(key);
    }
}

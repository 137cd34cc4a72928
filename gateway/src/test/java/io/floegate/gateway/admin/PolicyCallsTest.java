package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.event.AccessEvent.PolicyActivated;
import io.floegate.gateway.enforce.Policies;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Rig;
import io.floegate.policy.PolicyBundle;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs no opa: bundles that are built already. */
class PolicyCallsTest {
    @TempDir
    Path dir;

    @Test
    void aBundleOnOtherBuiltInRulesIsPublishedMarkedAndRolledBack() throws IOException {
        Path file = Files.write(dir.resolve("old.tar.gz"), builtInOfAnotherRelease());
        try (Rig rig = Rig.start(settings -> {})) {
            Cli root = Cli.as(rig.root());
            PolicyActivated shipped = rig.state().realm().policy();

            Cli.Result published = root.run("policy publish %s", file);
            assertThat(published.json().get("previous").asText()).isEqualTo(shipped.digest());
            assertThat(published.err()).contains("older built-in rules");
            assertThat(Policies.bundleOf(rig.state().realm().policy()).bytes()).isEqualTo(Files.readAllBytes(file));
            root.run("policy rollback built-in").json();

            assertThat(rig.state().realm().policy()).isEqualTo(shipped);
            JsonNode history = root.run("policy list").json();
            assertThat(history.findValuesAsText("how")).containsExactly("shipped", "publish", "rollback");
            assertThat(history.findValuesAsText("builtInRules")).containsExactly("current", "older", "current");
            assertThat(history.findValuesAsText("inForce")).containsExactly("false", "false", "true");
        }
    }

    @Test
    void badInputAndCallersWithoutTheRightAreRefused() throws IOException {
        Rig rig = Rig.shared();
        Path file = Files.writeString(dir.resolve("notes.txt"), "no bundle");
        Cli root = Cli.as(rig.root());
        Cli bob = Cli.as(rig.user("bob"));

        assertThat(root.run("policy publish %s", file).err()).contains("is not a .tar.gz");
        assertThat(root.run("policy publish %s", dir.resolve("none")).err()).contains("no file or directory");
        assertThat(root.run("policy rollback 0123456789").err()).contains("No policy that was ever in force");
        assertThat(root.run("policy rollback latest").err()).contains("or built-in");
        for (String command : new String[] {"list", "rollback built-in", "publish " + file}) {
            assertThat(bob.run("policy %s", command).err()).contains("SERVICE_MANAGE_ACCESS");
        }
    }

    private static byte[] builtInOfAnotherRelease() throws IOException {
        PolicyBundle builtIn = PolicyBundle.builtIn();
        var bytes = new ByteArrayOutputStream();
        try (var in = new GZIPInputStream(new ByteArrayInputStream(builtIn.bytes()));
                var out = new GZIPOutputStream(bytes)) {
            out.write(new String(in.readAllBytes(), StandardCharsets.ISO_8859_1)
                    .replace(builtIn.builtInRules().orElseThrow(), "sources-sha256:" + "0".repeat(64))
                    .getBytes(StandardCharsets.ISO_8859_1));
        }
        return bytes.toByteArray();
    }
}

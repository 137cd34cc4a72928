package io.floegate.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules have their tests in Rego. These show that the compiled bundle runs, and how the engine fails. */
class PolicyEngineTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final PolicyEngine ENGINE = new CompiledPolicy(PolicyBundle.builtIn()).newEngine();

    @Test
    void privilegesWithPolarisNamesAreHeldThroughExactlyWhatPolarisHoldsThemThrough() throws IOException {
        List<List<String>> lines = Files.readAllLines(Path.of("src/test/resources/polaris-held-through.txt")).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> List.of(line.split(" ")))
                .toList();
        String everyGrant = lines.stream().map(line -> allow(line.get(0))).collect(joining(","));

        assertThat(lines).hasSizeGreaterThan(80);
        for (List<String> line : lines) {
            assertThat(decide(table(line.get(0), everyGrant)).get("grants"))
                    .as(line.get(0))
                    .map(JsonNode::asText)
                    .containsExactlyInAnyOrderElementsOf(line);
        }
    }

    @Test
    void anAllowSaysWhenItEnds() throws IOException {
        String grants = """
                {"id":"a","privilege":"TABLE_WRITE_DATA","effect":"allow","depth":1,"expires_at":1800000009000},
                {"id":"d","privilege":"TABLE_LIST","effect":"deny","depth":2,"not_before":1800000005000}""";

        assertThat(decide(table("TABLE_READ_DATA", grants))).isEqualTo(JSON.readTree("""
                {"allow":true,"grants":["a"],"until":1800000005000,"refusals":[],"hidden":[]}"""));
    }

    @Test
    void aRefusalNamesTheGrantThatCameNearest() throws IOException {
        String grants = """
                {"id":"old","privilege":"TABLE_WRITE_DATA","effect":"allow","depth":1,"expires_at":1800000000000},
                {"id":"soon","privilege":"TABLE_READ_DATA","effect":"allow","depth":1,"not_before":1800000000001}""";

        assertThat(decide(table("TABLE_READ_DATA", grants))).isEqualTo(JSON.readTree("""
                {"allow":false,"grants":[],"hidden":[0],
                 "refusals":[{"target":0,"privilege":"TABLE_READ_DATA","cause":"not-yet","grant":"soon"}]}"""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.b", "\"\\E\\", "é雪😀", "[x]{1}(|)$^+?", "line\nbreak\u0001"})
    void refsAreLiteralTextInAndOut(String text) throws IOException {
        for (String pattern : List.of("x" + text + "y", "x" + text + "*", "*" + text + "*")) {
            assertThat(move("x" + text + "y", pattern).get("allow").asBoolean()).isTrue();
            assertThat(move("xaxby", pattern).get("allow").asBoolean()).isFalse();
        }
        assertThat(move(text, "main").at("/refusals/0/ref").asText()).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{", "null", "[]", "{\"version\":2,\"now\":1}", "{\"version\":1}"})
    void inputThatThePolicyDoesNotKnowIsAnErrorAndHarmsNothing(String input) {
        assertThatThrownBy(() -> ENGINE.evaluate(input))
                .isInstanceOf(PolicyException.class)
                .hasMessageContaining("no decision");
        assertThat(ENGINE.broken()).isFalse();
    }

    @Test
    void memoryDoesNotGrowFromOneEvaluationToTheNext() throws IOException {
        var engine = new CompiledPolicy(PolicyBundle.builtIn()).newEngine();
        String input = input(moving("a-b-c", "a*b*c"));
        String first = engine.evaluate(input);
        int pages = engine.memoryPages();

        assertThat(IntStream.range(0, 3000)
                        .mapToObj(i -> engine.evaluate(input))
                        .distinct())
                .containsExactly(first);
        assertThat(engine.memoryPages()).isEqualTo(pages);
    }

    @Test
    void theLargestInputFitsInMemoryAndALargerOneIsRefused() throws IOException {
        String hidden = table("TABLE_LIST", "");
        int fitting = (PolicyEngine.MAX_INPUT_BYTES - 100) / (hidden.length() + 1);

        assertThat(decide(many(fitting, hidden)).get("hidden")).hasSize(fitting);
        assertThatThrownBy(() -> decide(many(fitting + 100, hidden))).hasMessageContaining("the limit is");
        assertThat(ENGINE.broken()).isFalse();
    }

    @Test
    void anEngineThatRanOutOfMemorySaysSoAndDecidesNothingMore() {
        var small = new PolicyEngine(CompiledPolicy.check(PolicyBundle.builtIn()), 40);
        String allowed = table("TABLE_LIST", allow("TABLE_LIST"));

        assertThatThrownBy(() -> small.evaluate(input(many(5000, allowed))))
                .isInstanceOf(PolicyException.class)
                .hasMessageContaining("too much memory");
        assertThat(small.broken()).isTrue();
        assertThatThrownBy(() -> small.evaluate(input(allowed))).hasMessageContaining("broken");
    }

    @Test
    void bytesThatAreNoBundleAreRefusedByDigest() {
        var bundle = PolicyBundle.of("abc".getBytes(UTF_8));

        assertThatThrownBy(() -> CompiledPolicy.check(bundle))
                .isInstanceOf(PolicyException.class)
                .hasMessageContaining("sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }

    private static JsonNode move(String ref, String pattern) throws IOException {
        return decide(moving(ref, pattern));
    }

    private static String moving(String ref, String pattern) throws IOException {
        var grant = Map.of("id", "g", "privilege", "TABLE_WRITE_DATA", "effect", "allow", "refs", List.of(pattern));
        var need = Map.of("privilege", "TABLE_SET_SNAPSHOT_REF", "ref", ref);
        return JSON.writeValueAsString(Map.of("kind", "table", "needs", List.of(need), "grants", List.of(grant)));
    }

    private static JsonNode decide(String targets) throws IOException {
        return JSON.readTree(ENGINE.evaluate(input(targets)));
    }

    private static String input(String targets) {
        return "{\"version\":1,\"now\":1800000000000,\"targets\":[" + targets + "]}";
    }

    private static String many(int count, String target) {
        return String.join(",", Collections.nCopies(count, target));
    }

    private static String table(String need, String grants) {
        return "{\"kind\":\"table\",\"needs\":[{\"privilege\":\"%s\"}],\"grants\":[%s]}".formatted(need, grants);
    }

    private static String allow(String privilege) {
        return "{\"id\":\"%1$s\",\"privilege\":\"%1$s\",\"effect\":\"allow\",\"depth\":1}".formatted(privilege);
    }
}

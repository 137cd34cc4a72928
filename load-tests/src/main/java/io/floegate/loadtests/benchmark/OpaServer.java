package io.floegate.loadtests.benchmark;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Child;
import io.floegate.loadtests.harness.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** An OPA server with Floegate's rules, for nginx to ask. It is spared what it can be: tokens are looked up, and nothing is recorded. */
record OpaServer(Child process, Api api) implements AutoCloseable {
    /** Undefined, and so a 404, unless the rules allow. */
    static final String DECISION = "/v0/data/gate/allow";

    private static final String GATE = """
            package gate

            allow if {
            	caller := data.callers[input.authorization]
            	[_, _, _, namespace, _, table] := split(input.uri, "/")
            	data.floegate.answer.allow with input as {
            		"version": 1,
            		"now": round(time.now_ns() / 1000000),
            		"subject": {"name": caller.name, "roles": [caller.name], "groups": [], "environments": []},
            		"operation": {"name": "loadTable", "writes": false},
            		"targets": [{
            			"kind": "table",
            			"path": ["lake", namespace, table],
            			"catalog": {},
            			"needs": [{"privilege": "TABLE_READ_PROPERTIES"}],
            			"grants": object.get(caller.grants, namespace, []),
            		}],
            	}
            }
            """;

    /** The holder of each token may read the namespace of the same number. */
    static OpaServer start(Path parent, List<String> tokens) throws IOException, InterruptedException {
        Path dir = Files.createTempDirectory(parent, "opa-");
        Path bundle = Product.home().resolve("policy-bundles/src/main/resources/io/floegate/policy/bundle.tar.gz");
        Path rules = Files.createDirectory(dir.resolve("rules"));
        // Its sources and data alone, since a server evaluates Rego itself.
        Child.run(
                rules,
                Map.of(),
                List.of("tar", "-xzf", bundle.toString(), "--exclude", "*.wasm", "--exclude", "*.manifest"));
        Files.writeString(rules.resolve("gate.rego"), GATE);
        var callers = new StringJoiner(",", "{\"callers\": {", "}}");
        for (int number = 0; number < tokens.size(); number++) {
            callers.add("""
                    "Bearer %s": {"name": "job%s", "grants": {"%s":
                      [{"id": "%2$s", "privilege": "TABLE_READ_DATA", "effect": "allow", "depth": 2}]}}
                    """.formatted(tokens.get(number), number, StaticCatalog.namespace(number)));
        }
        Files.writeString(rules.resolve("callers.json"), callers.toString());
        int port = Api.freePort();
        Api api = Api.at(port);
        List<String> command = List.of(
                "opa",
                "run",
                "--server",
                "--addr",
                "127.0.0.1:" + port,
                "--skip-version-check",
                "--log-level",
                "error",
                ".");
        return new OpaServer(Child.serve(rules, Map.of(), command, () -> api.answers("/health")), api);
    }

    @Override
    public void close() {
        process.close();
    }
}

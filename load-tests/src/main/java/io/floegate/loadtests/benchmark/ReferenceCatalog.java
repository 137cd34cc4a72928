package io.floegate.loadtests.benchmark;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Child;
import io.floegate.loadtests.harness.Product;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Iceberg's reference server in a process of its own, with tables of 30 columns. */
record ReferenceCatalog(Child process, Api api) implements AutoCloseable {
    static ReferenceCatalog start(Path parent) throws IOException, InterruptedException {
        Path dir = Files.createTempDirectory(parent, "reference-");
        Path target = Product.home().resolve("load-tests/target");
        int port = Api.freePort();
        Api api = Api.at(port);
        List<String> command = List.of(
                Child.jdkTool("java"),
                "-cp",
                target.resolve("test-classes")
                        + File.pathSeparator
                        + Files.readString(target.resolve("test.classpath")),
                "org.apache.iceberg.rest.ReferenceServer",
                dir.toString(),
                Integer.toString(port));
        return new ReferenceCatalog(Child.serve(dir, Map.of(), command, () -> api.answers("/v1/config")), api);
    }

    /** The UUIDs of the tables that it made in a new namespace. */
    List<String> fill(int namespace, int tables) {
        String name = StaticCatalog.namespace(namespace);
        api.call("POST", "/v1/namespaces", "{\"namespace\": [\"%s\"]}".formatted(name));
        String schema = "{\"type\": \"struct\", \"fields\": [%s]}".formatted(StaticCatalog.columns());
        return IntStream.range(0, tables)
                .mapToObj(table -> api.call(
                                "POST",
                                "/v1/namespaces/" + name + "/tables",
                                "{\"name\": \"table%s\", \"schema\": %s}".formatted(table, schema))
                        .requiredAt("/metadata/table-uuid")
                        .asText())
                .toList();
    }

    @Override
    public void close() {
        process.close();
    }
}

package io.floegate.gateway.cli.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.gateway.cli.client.Failure;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** What one of a user's Rego files declares. */
record RegoModule(String file, String packageName, boolean denies) {
    private static final String RULES = "floegate.rules";

    static RegoModule parse(Opa opa, String file) throws IOException {
        JsonNode module = new ObjectMapper()
                .readTree(opa.run("The Rego cannot be read", "parse", "--format", "json", "./" + file));
        return new RegoModule(
                file,
                module.at("/package/path")
                        .valueStream()
                        .skip(1)
                        .map(part -> part.path("value").asText())
                        .collect(Collectors.joining(".")),
                module.path("rules")
                        .valueStream()
                        .anyMatch(rule -> rule.at("/head/ref/0/value").asText().equals("deny")));
    }

    boolean replacesBuiltIn() {
        return packageName.equals("floegate");
    }

    /** Refuses rules that would silently do nothing, and those that would change what the built-in ones allow. */
    static void requireExtension(List<RegoModule> modules) {
        for (RegoModule module : modules) {
            String name = module.packageName;
            if (module.denies && !name.equals(RULES)) {
                throw new Failure("%s has deny rules in the package %s, where nothing reads them: use 'package %s'"
                        .formatted(module.file, name, RULES));
            }
            if ((name + ".").matches("(floegate|privileges)\\..*") && !(name + ".").startsWith(RULES + ".")) {
                throw new Failure("%s is in the package %s, which belongs to the built-in rules: use 'package %s'"
                        .formatted(module.file, name, RULES));
            }
        }
        if (modules.stream().noneMatch(RegoModule::denies)) {
            throw new Failure("The Rego adds no rule: write 'deny contains \"message\" if {...}' in 'package %s'"
                    .formatted(RULES));
        }
    }
}

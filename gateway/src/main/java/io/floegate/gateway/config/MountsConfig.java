package io.floegate.gateway.config;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.yaml.Section;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A virtual catalog.
 *
 * @param targets by top-level namespace: the catalog or namespace that it stands for
 */
public record MountsConfig(String name, Map<String, ObjectPath> targets) {
    public MountsConfig {
        targets = Collections.unmodifiableMap(new TreeMap<>(targets));
    }

    static Map<String, MountsConfig> readAll(Section all, Set<String> catalogs) {
        return all.each(name -> {
            if (catalogs.contains(name) || !name.matches("[\\w-]+")) {
                throw all.error(name, "must be a name of letters, digits, - and _ that no catalog has");
            }
            return new MountsConfig(
                    name,
                    all.section(
                            name,
                            mounts -> mounts.each(namespace -> {
                                if (!namespace.matches("[\\w-]+")) {
                                    throw mounts.error(namespace, "may hold only letters, digits, - and _");
                                }
                                return mounts.required(namespace, text -> target(text, catalogs));
                            })));
        });
    }

    private static ObjectPath target(String text, Set<String> catalogs) {
        List<String> parts = ObjectPath.split(text.strip());
        if (!catalogs.contains(parts.get(0))) {
            throw new IllegalArgumentException(
                    "must be one of the catalogs, or a namespace in one, such as prod.sales");
        }
        return ObjectPath.ofContainer(parts);
    }
}

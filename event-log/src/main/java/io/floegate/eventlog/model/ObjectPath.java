package io.floegate.eventlog.model;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The name of the service, a catalog or something in one: the catalog first, then the namespace levels. */
public record ObjectPath(Kind kind, List<String> parts) {
    public static final ObjectPath SERVICE = new ObjectPath(Kind.SERVICE, List.of());

    public ObjectPath {
        parts = List.copyOf(parts);
        boolean fits = switch (kind) {
            case SERVICE -> parts.isEmpty();
            case CATALOG -> parts.size() == 1;
            case NAMESPACE, TABLE, VIEW, FUNCTION -> parts.size() >= 2;
        };
        if (!fits || parts.contains("")) {
            throw new IllegalArgumentException("'%s' is not the name of a %s".formatted(format(parts), kind.label()));
        }
    }

    public static ObjectPath ofCatalog(String name) {
        return new ObjectPath(Kind.CATALOG, List.of(name));
    }

    /** The service, a catalog or a namespace, according to the number of parts. */
    public static ObjectPath ofContainer(List<String> parts) {
        return new ObjectPath(
                parts.isEmpty() ? Kind.SERVICE : parts.size() == 1 ? Kind.CATALOG : Kind.NAMESPACE, parts);
    }

    /** What a name may mean. {@code prod.sales.orders} is a table, a view or a namespace until the upstream is asked. */
    public static List<ObjectPath> meanings(List<String> parts) {
        return parts.size() <= 2
                ? List.of(ofContainer(parts))
                : Stream.of(Kind.TABLE, Kind.VIEW, Kind.NAMESPACE)
                        .map(kind -> new ObjectPath(kind, parts))
                        .toList();
    }

    /** Splits {@code a.b.c}. Backticks quote a part that holds a dot, and are doubled inside one. */
    public static List<String> split(String text) {
        var parts = new ArrayList<String>();
        var part = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (quoted && text.startsWith("``", i)) {
                part.append(c);
                i++;
            } else if (c == '`') {
                quoted = !quoted;
            } else if (c == '.' && !quoted) {
                parts.add(part.toString());
                part.setLength(0);
            } else {
                part.append(c);
            }
        }
        parts.add(part.toString());
        if (quoted || parts.contains("")) {
            throw new IllegalArgumentException("'%s' has %s: write catalog.namespace.table"
                    .formatted(text, quoted ? "an unclosed backtick" : "an empty part"));
        }
        return List.copyOf(parts);
    }

    /** The inverse of {@link #split}. */
    public static String format(List<String> parts) {
        return parts.stream()
                .map(part -> part.contains(".") || part.contains("`") ? "`" + part.replace("`", "``") + "`" : part)
                .collect(joining("."));
    }

    public ObjectPath child(Kind childKind, String name) {
        var childParts = new ArrayList<>(parts);
        childParts.add(name);
        return new ObjectPath(childKind, childParts);
    }

    /** The container at the given depth: 0 is the service, 1 the catalog. */
    public ObjectPath ancestor(int depth) {
        return ofContainer(parts.subList(0, depth));
    }

    public ObjectPath parent() {
        return ancestor(depth() - 1);
    }

    public int depth() {
        return parts.size();
    }

    public String catalog() {
        return parts.get(0);
    }

    public String name() {
        return parts.get(depth() - 1);
    }

    /** The levels of this namespace, or of the one that holds this object. */
    public List<String> namespace() {
        return parts.subList(1, kind.holdsOthers() ? depth() : depth() - 1);
    }

    /** Whether the other path is this one or lies under it. */
    public boolean covers(ObjectPath other) {
        return equals(other)
                || (kind.holdsOthers()
                        && other.depth() > depth()
                        && other.parts.subList(0, depth()).equals(parts));
    }

    /** The same for all spellings that a catalog which ignores case or accents would read as one name. */
    public ObjectPath folded() {
        return new ObjectPath(kind, parts.stream().map(ObjectPath::fold).toList());
    }

    private static String fold(String part) {
        if (part.chars().allMatch(c -> c < 0x80)) {
            return part.toLowerCase(Locale.ROOT);
        }
        String bare = Normalizer.normalize(part, Normalizer.Form.NFKD).replaceAll("\\p{M}", "");
        return bare.isEmpty() ? part : bare.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return kind == Kind.SERVICE ? "the service" : format(parts);
    }
}

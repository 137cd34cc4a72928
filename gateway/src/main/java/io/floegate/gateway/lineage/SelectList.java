package io.floegate.gateway.lineage;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Engines name no source for a row count or a constant, and none for a subquery either. Only the statement tells them apart.
 * This reads the plain form, with one SELECT; of any other it says nothing.
 */
final class SelectList {
    private static final int MAX_LENGTH = 20_000;
    private static final Pattern COMMENT_OR_QUOTED =
            Pattern.compile("--[^\\n]*+|/\\*(?:[^*/]++|\\*(?!/)|/(?!\\*))*+\\*/|'[^'\\\\]*+'|`[^`]*+`|\"[^\"\\\\]*+\"");

    /** What is left of nested comments and escapes, which engines read differently. */
    private static final Pattern UNREAD = Pattern.compile("/\\*|\\*/|\\\\|['`\"]");

    /** A set operation can add rows without a second SELECT, as in {@code UNION TABLE t}. */
    private static final Pattern SELECT = Pattern.compile("\\b(?:select|union|except|intersect|minus)\\b|\\|>");

    private static final Pattern FILLS_IN_ORDER = Pattern.compile(
            "(?s)\\s*+(?:(?:create|replace)\\s.*\\bas[\\s(]*+|insert\\s++(?:into|overwrite)\\s++(?:table\\s++)?[\\w.]++\\s*+)");
    private static final Pattern SEPARATOR = Pattern.compile("[(),]|\\bfrom\\b");
    private static final Pattern SOURCELESS = Pattern.compile(
            "\\s*+(?:count\\(\\s*+[*1]\\s*+\\)|\\?|\\d++|current_(?:date|timestamp)(?:\\(\\))?)(?:(?:\\s++as)?\\s++\\w++)?\\s*+");

    private SelectList() {}

    /** @param columns the target's, in order */
    static Set<String> sourceless(String sql, List<String> columns) {
        String bare = sql.length() > MAX_LENGTH
                ? ""
                : COMMENT_OR_QUOTED.matcher(sql.toLowerCase(Locale.ROOT)).replaceAll(found -> switch (found.group()
                        .charAt(0)) {
                    case '\'' -> "?";
                    case '`', '"' -> "name";
                    default -> " ";
                });
        String[] halves = SELECT.split(bare, -1);
        List<String> items = halves.length == 2
                        && !UNREAD.matcher(bare).find()
                        && FILLS_IN_ORDER.matcher(halves[0]).matches()
                ? itemsOf(halves[1])
                : List.of();
        return items.size() != columns.size()
                ? Set.of()
                : IntStream.range(0, items.size())
                        .filter(i -> SOURCELESS.matcher(items.get(i)).matches())
                        .mapToObj(columns::get)
                        .collect(toSet());
    }

    private static List<String> itemsOf(String afterSelect) {
        var items = new ArrayList<String>();
        int depth = 0;
        int start = 0;
        for (Matcher next = SEPARATOR.matcher(afterSelect); next.find(); ) {
            depth += next.group().equals("(") ? 1 : next.group().equals(")") ? -1 : 0;
            if (depth == 0 && !next.group().equals(")")) {
                items.add(afterSelect.substring(start, next.start()));
                start = next.end();
                if (next.group().equals("from")) {
                    return items;
                }
            }
        }
        return List.of();
    }
}

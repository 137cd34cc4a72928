package io.floegate.gateway.config;

import io.floegate.eventlog.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The branches and tags of a grant as people write them. A pattern that matches no ref is valid, so a list that was
 * misread as one pattern would give a deny that guards nothing.
 */
@Internal
public final class RefPatterns {
    /** Without what other notations put between or around the items of a list. */
    private static final Pattern PLAIN = Pattern.compile("(?U)[^\\s,;|`'\"\\[\\]{}\\p{Pi}\\p{Pf}]++");

    private static final Pattern ITEM = Pattern.compile("(?U)\\s*+(?:`((?:[^`]++|``)++)`|(" + PLAIN + "))\\s*+(,|\\z)");

    private RefPatterns() {}

    /** Reads patterns with commas between them. Backticks quote one, and are doubled inside it, as in an object's name. */
    public static List<String> parse(String text) {
        var patterns = new ArrayList<String>();
        Matcher item = ITEM.matcher(text);
        for (int from = 0; item.region(from, text.length()).lookingAt(); from = item.end()) {
            patterns.add(item.group(1) != null ? item.group(1).replace("``", "`") : item.group(2));
            if (item.group(3).isEmpty()) {
                return List.copyOf(patterns);
            }
        }
        throw new IllegalArgumentException(
                "must be patterns with commas between them, such as main,audit_*; put backticks around one that holds a space, a quote, a bracket or one of , ; |");
    }

    /** The text that reads as just this pattern. */
    public static String write(String pattern) {
        return PLAIN.matcher(pattern).matches() ? pattern : "`" + pattern.replace("`", "``") + "`";
    }
}

package io.floegate.policy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Iterator;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rego's {@code sprintf}, which Wasm leaves to its host. It words messages, so a value that does not suit its verb is shown as it is. */
final class Sprintf {
    private static final Pattern VERB = Pattern.compile("%([-0]?)(\\d{0,2})(?:\\.(\\d{1,2}))?([a-zA-Z%])");

    private Sprintf() {}

    static String format(String format, JsonNode values) {
        Iterator<JsonNode> rest = values.elements();
        return VERB.matcher(format).replaceAll(verb -> {
            if (verb.group(4).equals("%")) {
                return "%";
            }
            return Matcher.quoteReplacement(
                    rest.hasNext() ? pad(verb, show(verb, rest.next())) : "%!" + verb.group(4) + "(MISSING)");
        });
    }

    private static String show(MatchResult verb, JsonNode value) {
        String letter = verb.group(4);
        if (letter.equals("f") && value.isNumber()) {
            String format = "%." + (verb.group(3) == null ? "6" : verb.group(3)) + "f";
            return String.format(Locale.ROOT, format, value.doubleValue());
        }
        if (letter.equals("x") && value.isIntegralNumber()) {
            return value.bigIntegerValue().toString(16);
        }
        return value.isTextual() && !letter.equals("q") ? value.textValue() : value.toString();
    }

    private static String pad(MatchResult verb, String text) {
        int missing = verb.group(2).isEmpty() ? 0 : Math.max(0, Integer.parseInt(verb.group(2)) - text.length());
        return switch (verb.group(1)) {
            case "-" -> text + " ".repeat(missing);
            case "0" ->
                new StringBuilder(text)
                        .insert(text.startsWith("-") ? 1 : 0, "0".repeat(missing))
                        .toString();
            default -> " ".repeat(missing) + text;
        };
    }
}

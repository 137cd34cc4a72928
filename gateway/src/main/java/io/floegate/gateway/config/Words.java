package io.floegate.gateway.config;

import io.floegate.eventlog.Internal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Words and lists of them as people write them, on the command line, in a request or in a file. */
@Internal
public final class Words {
    private static final Pattern OUTER_SPACE = Pattern.compile("(?U)^\\s+|(?<!\\s)\\s+$");
    private static final Pattern COMMA = Pattern.compile(",");

    private Words() {}

    /** Unlike {@link String#strip}, it also takes the no-break spaces of text from a web page. */
    public static String strip(String text) {
        return OUTER_SPACE.matcher(text).replaceAll("");
    }

    /** For privileges and tags: any item may hold several, with commas between them. */
    public static List<String> list(List<String> items) {
        return items.stream()
                .flatMap(COMMA::splitAsStream)
                .map(Words::strip)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** In any case, and with '-' or '_' between its parts. */
    public static <T extends Enum<T>> Optional<T> choice(String text, List<T> choices) {
        String name = strip(text).toUpperCase(Locale.ROOT).replace('-', '_');
        return choices.stream().filter(choice -> choice.name().equals(name)).findFirst();
    }
}

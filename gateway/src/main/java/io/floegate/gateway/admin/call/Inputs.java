package io.floegate.gateway.admin.call;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Version;
import io.floegate.gateway.config.Words;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the parts of administrative requests. What passes here is kept in the log for ever, so everything is bounded. */
@Internal
public final class Inputs {
    private static final int NAME_LENGTH = 256;
    private static final int PROPERTIES_LENGTH = 32 << 10;
    private static final Pattern RESERVED = Pattern.compile("(?i)\\s*system\\$.*");
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\u2028\\u2029]");

    private Inputs() {}

    /** The name for a new principal or role. */
    public static String name(Fields entity) {
        return name(entity.text("name"));
    }

    public static String name(String text) {
        String name = line("name", text, NAME_LENGTH);
        if (RESERVED.matcher(name).matches() || name.equals(".") || name.equals("..")) {
            throw Refusal.badRequest("The name '%s' is reserved".formatted(name));
        }
        return name;
    }

    public static String line(String field, String text, int limit) {
        if (text.isBlank() || text.length() > limit || INVISIBLE.matcher(text).find()) {
            throw Refusal.badRequest(
                    "'%s' takes 1 to %d characters, none of them a control character".formatted(field, limit));
        }
        return text;
    }

    public static Map<String, String> properties(Fields entity) {
        return properties(entity.textMap("properties"));
    }

    public static Map<String, String> properties(Map<String, String> properties) {
        if (properties.toString().length() > PROPERTIES_LENGTH) {
            throw Refusal.badRequest("'properties' takes at most %d characters in all".formatted(PROPERTIES_LENGTH));
        }
        return properties;
    }

    public static int count(String field, String text, int most) {
        int count = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
        if (count < 1 || count > most) {
            throw Refusal.badRequest("'%s' must be a number from 1 to %d".formatted(field, most));
        }
        return count;
    }

    /** A switch in a query, which is off unless it is given. */
    public static boolean flag(String field, @Nullable String text) {
        if (text != null && !text.matches("(?i)true|false")) {
            throw Refusal.badRequest("'%s' must be true or false".formatted(field));
        }
        return Boolean.parseBoolean(text);
    }

    /** For a field that only some forms of a request need. */
    public static <T> T required(String field, @Nullable T value, String where) {
        if (value == null) {
            throw Fields.missing(field, where);
        }
        return value;
    }

    public static <T extends Enum<T>> T oneOf(String field, String text, List<T> choices) {
        return Words.choice(text, choices)
                .orElseThrow(() -> Refusal.badRequest("'%s' must be one of %s"
                        .formatted(field, choices.toString().toLowerCase(Locale.ROOT))));
    }

    /** The model's values check themselves; here their complaint is the caller's fault. */
    public static <T> T valid(Supplier<T> parse) {
        try {
            return parse.get();
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest(String.valueOf(e.getMessage()));
        }
    }

    /** The body of an update: new properties, for the version that the caller has seen. */
    public record Update(long expectedVersion, Map<String, String> properties) {
        public static Update of(Fields body) {
            if (!body.has("properties")) {
                throw Refusal.badRequest("The field 'properties' is missing from the body");
            }
            return new Update(body.number("currentEntityVersion"), Inputs.properties(body));
        }

        public Version following(Version current, Instant now) {
            if (current.number() != expectedVersion) {
                throw Refusal.conflict("The entityVersion is %d, not %d: read the entity again"
                        .formatted(current.number(), expectedVersion));
            }
            return current.next(now);
        }
    }
}

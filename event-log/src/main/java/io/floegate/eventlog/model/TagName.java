package io.floegate.eventlog.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.regex.Pattern;

/** A tag. Its dots make a hierarchy: {@code PII.EMAIL} is a {@code PII}. */
public record TagName(@JsonValue String text) implements Comparable<TagName> {
    private static final Pattern FORM = Pattern.compile("[A-Za-z0-9_-]{1,64}(\\.[A-Za-z0-9_-]{1,64}){0,7}");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public TagName {
        requireNonNull(text);
    }

    /** In any case, so that {@code pii} does not slip past a restriction of {@code PII}. */
    public static TagName parse(String text) {
        if (!FORM.matcher(text.strip()).matches()) {
            throw new IllegalArgumentException(
                    "a tag is up to 8 words of letters, digits, _ and -, with dots between them, such as PII.EMAIL");
        }
        return new TagName(text.strip().toUpperCase(Locale.ROOT));
    }

    public boolean isA(TagName other) {
        return text.startsWith(other.text)
                && (text.length() == other.text.length() || text.charAt(other.text.length()) == '.');
    }

    @Override
    public int compareTo(TagName other) {
        return text.compareTo(other.text);
    }

    @Override
    public String toString() {
        return text;
    }
}

package io.floegate.eventlog.model;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What can carry a tag. Exactly one part is given.
 *
 * @param object a table or view
 * @param dataset outside the catalogs, by a URI such as {@code kafka://broker:9092/users}
 */
public record Asset(
        @Nullable ObjectPath container,
        @Nullable Id object,
        @Nullable String dataset) {
    /** No catalog's name holds a colon. */
    private static final Pattern OUTSIDE = Pattern.compile("(?s)[A-Za-z][\\w+-]*:.*");

    private static final int MAX_LENGTH = 1024;

    public static Asset of(Securable securable) {
        return securable instanceof Securable.Entity entity
                ? of(entity.object())
                : new Asset(((Securable.Container) securable).path(), null, null);
    }

    public static Asset of(Id object) {
        return new Asset(null, object, null);
    }

    public static boolean isOutside(String name) {
        return OUTSIDE.matcher(name).matches();
    }

    /** In one spelling, and without a login or a query, which may hold a password. */
    public static Asset outside(String name) {

        if (name.length() > MAX_LENGTH || name.chars().anyMatch(Character::isISOControl) || !isOutside(name)) {
            throw new IllegalArgumentException(
                    "an outside dataset is named by a URI of up to %d characters, such as kafka://broker:9092/users"
                            .formatted(MAX_LENGTH));
        }
        return new Asset(null, null, DatasetUris.plain(name));
    }

    /** Whose managers may tag it. An outside dataset is under the service. */
    public Securable securable() {
        return object != null
                ? new Securable.Entity(object)
                : container != null ? new Securable.Container(container) : Securable.SERVICE;
    }
}

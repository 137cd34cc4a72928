package io.floegate.gateway.api;

import static java.util.Map.entry;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.http.Fields;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a request into its record. A member is required unless it is {@code @Nullable} or a {@code boolean}. This goes
 * through {@link Fields} and not Jackson's binding, which converts between types and quotes values in its errors.
 */
final class InputReader {
    private InputReader() {}

    static <T> T read(Class<T> type, Fields fields) {
        RecordComponent[] members = type.getRecordComponents();
        fields.only(namesOf(type));
        Object[] values =
                Stream.of(members).map(member -> value(member, fields)).toArray();
        try {
            return type.getConstructor(
                            Stream.of(members).map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot make a " + type.getName(), e);
        }
    }

    static boolean isOptional(RecordComponent member) {
        return member.getType() == boolean.class || member.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    static String[] namesOf(Class<?> type) {
        return Stream.of(type.getRecordComponents()).map(InputReader::nameOf).toArray(String[]::new);
    }

    static String nameOf(RecordComponent member) {
        JsonProperty renamed = member.getAccessor().getAnnotation(JsonProperty.class);
        return renamed == null ? member.getName() : renamed.value();
    }

    private static @Nullable Object value(RecordComponent member, Fields fields) {
        String name = nameOf(member);
        Class<?> type = member.getType();
        if (type == boolean.class) {
            return fields.flag(name);
        }
        if (!fields.has(name)) {
            if (isOptional(member)) {
                return null;
            }
            throw Fields.missing(name, fields.where());
        }
        if (type == String.class) {
            return fields.text(name);
        }
        if (type == Boolean.class) {
            return fields.flag(name);
        }
        if (type == JsonNode.class) {
            return fields.node().get(name);
        }
        if (type == ObjectNode.class) {
            return fields.object(name).node();
        }
        if (type == List.class
                && ((ParameterizedType) member.getGenericType()).getActualTypeArguments()[0] instanceof Class<?> item) {
            return item == String.class
                    ? fields.texts(name)
                    : fields.objects(name).stream()
                            .map(entry -> read(item, entry))
                            .toList();
        }
        throw new IllegalStateException("A request cannot hold " + member);
    }
}

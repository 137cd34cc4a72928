package io.floegate.gateway.doctor;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.api.DoctorEndpoints.CheckView;
import io.floegate.gateway.api.DoctorEndpoints.Checkup;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.storage.StoreFinding;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one check found.
 *
 * @param catalog absent for a check of the node
 * @param leak whether it failed because something forbidden worked
 */
public record Finding(
        @Nullable String catalog,
        String check,
        Status status,
        String message,
        @Nullable String fix,
        @JsonIgnore boolean leak) {
    Finding(@Nullable String catalog, String check, Status status, String message, @Nullable String fix) {
        this(catalog, check, status, message, fix, false);
    }

    public enum Status {
        OK,
        /** It may be meant, but some jobs will fail, or will not be guarded. */
        WARN,
        FAIL;

        @JsonValue
        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static ObjectNode report(List<Finding> findings) {
        return Documents.of(new Checkup(
                findings.stream().noneMatch(finding -> finding.status() == Status.FAIL),
                findings.stream()
                        .map(one -> new CheckView(
                                one.catalog(), one.check(), one.status().label(), one.message(), one.fix()))
                        .toList()));
    }

    public static Finding fail(@Nullable String catalog, String check, String message, String fix) {
        return new Finding(catalog, check, Status.FAIL, message, fix);
    }

    static Finding fail(String catalog, String check, Throwable cause, String fix) {
        return fail(catalog, check, StoreFinding.describe(cause), fix);
    }

    static Finding of(String catalog, StoreFinding found) {
        return new Finding(
                catalog,
                found.check(),
                Status.valueOf(found.status().name()),
                found.message(),
                found.fix(),
                found.leak());
    }

    static Finding warn(@Nullable String catalog, String check, String message, String fix) {
        return new Finding(catalog, check, Status.WARN, message, fix);
    }

    static Finding ok(@Nullable String catalog, String check, String message) {
        return new Finding(catalog, check, Status.OK, message, null);
    }
}

package io.floegate.gateway.http;

import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The request is wrong or not allowed, and nothing was changed. */
public final class Refusal extends Problem {
    private final @Nullable Id decision;

    public Refusal(int status, String type, String message) {
        this(status, type, message, null);
    }

    private Refusal(int status, String type, String message, @Nullable Id decision) {
        super(status, type, message, null);
        this.decision = decision;
    }

    public static Refusal badRequest(String message) {
        return new Refusal(400, "BadRequestException", message);
    }

    public static Refusal unauthenticated(String message) {
        return new Refusal(401, "NotAuthorizedException", message);
    }

    public static Refusal forbidden(String message) {
        return new Refusal(403, "ForbiddenException", message);
    }

    public static Refusal notFound(String message) {
        return new Refusal(404, "NotFoundException", message);
    }

    public static Refusal conflict(String message) {
        return new Refusal(409, "CommitConflictException", message);
    }

    public static Refusal unsupported(String message) {
        return new Refusal(406, "UnsupportedOperationException", message);
    }

    /** The one answer for an object that is missing and for one that is hidden, in the words that clients expect. */
    public static Refusal missing(ObjectPath path) {
        String kind = switch (path.kind()) {
            case SERVICE, CATALOG -> "Warehouse";
            case NAMESPACE -> "Namespace";
            case TABLE -> "Table";
            case VIEW -> "View";
            case FUNCTION -> "Function";
        };
        String name = String.join(".", path.parts().subList(path.depth() > 1 ? 1 : 0, path.depth()));
        return new Refusal(404, "NoSuch" + kind + "Exception", kind + " does not exist: " + name);
    }

    public Refusal decidedBy(Id id) {
        return new Refusal(status(), type(), message(), id);
    }

    public Optional<Id> decision() {
        return Optional.ofNullable(decision);
    }
}

package io.floegate.gateway.admin.call;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import java.util.Locale;
import java.util.regex.Pattern;

/** A grantee as people write it: a principal role, {@code principal:NAME} or {@code group:NAME}. */
@Internal
public record GranteeName(Grantee.Type type, String name) {
    public static final String GROUP = "group:";

    private static final int LENGTH = 1024;
    /** No group is known beforehand, so a slip in its name would go unnoticed, and a deny would hold for nobody. */
    private static final Pattern MISTYPED_GROUP =
            Pattern.compile("(?U)^group:(\\s|.*(\\s$|[,;]\\s*(group|principal|role):))");

    /** {@code role:NAME} is for a role whose own name starts like one of the others. */
    public static GranteeName parse(String field, String written) {
        String text = Inputs.line(field, written, LENGTH);
        if (MISTYPED_GROUP.matcher(text).find()) {
            throw Refusal.badRequest(
                    "'%s' takes one group, with no space around its name, and not '%s'".formatted(field, text));
        }
        for (Grantee.Type type : Grantee.Type.values()) {
            if (text.startsWith(prefix(type))) {
                return new GranteeName(
                        type, Inputs.line(field, text.substring(prefix(type).length()), LENGTH));
            }
        }
        return new GranteeName(Grantee.Type.ROLE, text);
    }

    public static GranteeName of(AccessState state, Grantee grantee) {
        var id = new Id(grantee.key());
        return new GranteeName(
                grantee.type(),
                switch (grantee.type()) {
                    case PRINCIPAL -> state.principals().get(id).orElseThrow().name();
                    case ROLE -> state.roles().get(id).orElseThrow().name();
                    case GROUP -> grantee.key();
                });
    }

    public Grantee in(AccessState state) {
        if (type == Grantee.Type.ROLE
                && state.roles().named(null, name).isEmpty()
                && state.principals().named(name).isPresent()) {
            throw Refusal.notFound(
                    "PrincipalRole %1$s not found; for the principal, write principal:%1$s".formatted(name));
        }
        return switch (type) {
            case PRINCIPAL -> Grantee.principal(Directory.principal(state, name).id());
            case ROLE -> Grantee.role(Directory.role(state, null, name).id());
            case GROUP -> Grantee.group(name);
        };
    }

    @Override
    public String toString() {
        return type == Grantee.Type.ROLE && !name.contains(":") ? name : prefix(type) + name;
    }

    private static String prefix(Grantee.Type type) {
        return type.name().toLowerCase(Locale.ROOT) + ":";
    }
}

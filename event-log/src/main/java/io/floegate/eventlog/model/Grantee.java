package io.floegate.eventlog.model;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Who a role is assigned to.
 *
 * @param key the id of a principal or a principal role, or the name of an identity provider's group
 */
public record Grantee(Type type, String key) {
    public enum Type {
        @JsonProperty("principal")
        PRINCIPAL,
        @JsonProperty("role")
        ROLE,
        @JsonProperty("group")
        GROUP
    }

    public static Grantee principal(Id id) {
        return new Grantee(Type.PRINCIPAL, id.value());
    }

    public static Grantee role(Id id) {
        return new Grantee(Type.ROLE, id.value());
    }

    public static Grantee group(String name) {
        return new Grantee(Type.GROUP, name);
    }
}

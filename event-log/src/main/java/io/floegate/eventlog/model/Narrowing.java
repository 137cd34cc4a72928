package io.floegate.eventlog.model;

import java.util.List;

/** A limit on a token's scope. It grants nothing: within it, the principal's own rights still decide. */
public record Narrowing(List<Limit> limits) {
    /** Leaves all content open, and takes away administrative power. */
    public static final Narrowing CONTENT =
            new Narrowing(List.of(new Limit(Securable.SERVICE, List.of(Privilege.CATALOG_MANAGE_CONTENT))));

    public Narrowing {
        limits = List.copyOf(limits);
    }

    /** These privileges, on the object and under it. */
    public record Limit(Securable on, List<Privilege> privileges) {
        public Limit {
            privileges = List.copyOf(privileges);
        }
    }
}

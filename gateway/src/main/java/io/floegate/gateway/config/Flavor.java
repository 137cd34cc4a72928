package io.floegate.gateway.config;

/** Which product an upstream is, and so how it reads names. */
public enum Flavor {
    GENERIC,
    POLARIS,
    NESSIE,
    GRAVITINO;

    /** Nessie reads more than a name in a reference: a commit after '@', '~', '^' or '*', and its default branch for '-'. */
    public static boolean isNessieBranch(String name) {
        return name.matches("[A-Za-z]([\\w./-]*[\\w-])?") && !name.contains("..");
    }
}

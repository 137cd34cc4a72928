package io.floegate.gateway.http;

/** What the gateway refuses to read. Each is set well above what engines send. */
public final class Limits {
    /** After decompression. */
    public static final int BODY_BYTES = 16 << 20;
    /** Administrative calls are parsed on the event loop. */
    public static final int ADMIN_BODY_BYTES = 1 << 20;

    /** For a caller who has not logged in yet. */
    public static final int LOGIN_BODY_BYTES = 64 << 10;

    public static final int REQUEST_LINE_BYTES = 32 << 10;
    public static final int HEADER_BYTES = 64 << 10;
    public static final int JSON_DEPTH = 256;

    /** Keys, values and brackets in a request. Parsed, a body of tiny values takes thirty times its size. */
    public static final int JSON_TOKENS = 1_000_000;

    public static final int NAME_LENGTH = 1024;
    public static final int NAMESPACE_DEPTH = 32;
    public static final int TABLES_IN_TRANSACTION = 500;
    public static final int REFS_IN_REQUEST = 1000;
    public static final int FILES_IN_DELETION = 5000;

    /** For each requester. Every node holds a request's list in memory until it is answered. */
    public static final int PENDING_DELETIONS = 20;

    public static final int UPSTREAM_REPLY_BYTES = 256 << 20;

    private Limits() {}

    /** A reply is held in memory, and one that does not say its length is copied as it grows. */
    public static long upstreamReplyBytes(boolean lengthKnown) {
        return Math.min(UPSTREAM_REPLY_BYTES, Runtime.getRuntime().maxMemory() / (lengthKnown ? 2 : 8));
    }
}

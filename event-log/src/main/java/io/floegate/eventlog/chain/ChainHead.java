package io.floegate.eventlog.chain;

import io.floegate.eventlog.seal.Digests;
import java.time.Instant;

/** The newest applied record: what the next one must be decided on, and link to. */
public record ChainHead(long revision, String digest, Instant time, Keyring keys) {
    public static final ChainHead EMPTY = new ChainHead(0, Digests.NONE, Instant.EPOCH, Keyring.EMPTY);
}

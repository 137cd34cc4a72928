package io.floegate.eventlog.model;

/** A client secret as it is stored: salted PBKDF2-HMAC-SHA256. Tokens name the id, and end with the secret. */
public record SecretHash(Id id, String salt, int iterations, String hash) {
    @Override
    public String toString() {
        return "secret " + id;
    }
}

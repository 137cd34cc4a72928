package io.floegate.gateway.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.seal.Hmac;
import io.floegate.gateway.config.Secret;
import io.floegate.gateway.config.hooks.HookConfig;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.crypto.Mac;

/** Posts messages to a URL, and signs them as the Standard Webhooks specification says. It follows no redirect. */
final class Webhook implements Receiver {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private final HookConfig hook;
    private final URI url;
    private final Clock clock;

    Webhook(HookConfig hook, Clock clock) {
        this.hook = hook;
        this.url = URI.create(requireNonNull(hook.url()).reveal());
        this.clock = clock;
    }

    @Override
    public void deliver(Message message) throws IOException, InterruptedException {
        var pending = http.sendAsync(requestOf(message), HttpResponse.BodyHandlers.discarding());
        HttpResponse<Void> response;
        try {
            // A request's own time-out does not cover the answer's body.
            response = pending.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            // Their messages may quote the URL.
            throw new IOException("it cannot be reached: "
                    + Objects.requireNonNullElse(e.getCause(), e).getClass().getSimpleName());
        } finally {
            pending.cancel(true);
        }
        if (response.statusCode() / 100 != 2) {
            throw new Declined(
                    response.statusCode(),
                    Duration.ofSeconds(response.headers()
                            .firstValue("Retry-After")
                            .filter(seconds -> seconds.matches("\\d{1,3}"))
                            .map(Long::parseLong)
                            .orElse(0L)));
        }
    }

    private HttpRequest requestOf(Message message) {
        byte[] body = message.body();
        String time = Long.toString(clock.instant().getEpochSecond());
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .header("Content-Type", message.contentType())
                .header("webhook-id", message.id())
                .header("webhook-timestamp", time)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        hook.headers().forEach((name, value) -> request.setHeader(name, value.reveal()));
        if (hook.secret() != null) {
            request.header(
                    "webhook-signature", "v1," + signature(hook.secret(), message.id() + "." + time + ".", body));
        }
        return request.build();
    }

    private static String signature(Secret secret, String prefix, byte[] body) {
        Mac mac = Hmac.withKey(HookConfig.keyOf(secret));
        mac.update(prefix.getBytes(UTF_8));
        return Base64.getEncoder().encodeToString(mac.doFinal(body));
    }
}

package io.floegate.gateway.cli.client;

import io.floegate.eventlog.Internal;
import java.net.http.HttpClient;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** The JDK's HTTP client, without the half second that it would add to a short command. */
@Internal
public final class HttpClients {
    private static final Duration CONNECT_WITHIN = Duration.ofSeconds(10);

    /** Spares the loading of ciphers and certificates. A TLS connection with it would fail. */
    private static final class NoTls extends SSLContext {
        NoTls() {
            super(null, null, "none");
        }
    }

    private HttpClients() {}

    /** It follows no redirect, so it speaks only that URL's scheme. */
    static HttpClient forServer(String url) {
        HttpClient.Builder client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_WITHIN);
        return (url.startsWith("http://") ? client.sslContext(new NoTls()).sslParameters(new SSLParameters()) : client)
                .build();
    }

    /** An exiting JVM waits 300 ms for threads in native code, such as a client's selector; and Java 17 cannot close a client. */
    public static void stopAll() {
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().endsWith("-SelectorManager"))
                .forEach(Thread::interrupt);
    }
}

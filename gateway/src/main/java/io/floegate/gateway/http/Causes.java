package io.floegate.gateway.http;

import io.floegate.eventlog.Internal;
import io.netty.channel.ConnectTimeoutException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Says in plain words why a peer could not be reached. A failure's own message can quote a URL or a key. */
@Internal
public final class Causes {
    private static final int DEPTH = 20;
    /** The more telling ones come first. */
    private static final List<Map.Entry<Class<? extends Exception>, String>> WORDS = List.of(
            Map.entry(CertificateException.class, "its TLS certificate is not trusted, or is for another name"),
            Map.entry(SSLException.class, "the TLS handshake failed"),
            Map.entry(UnknownHostException.class, "its host name is unknown"),
            Map.entry(UnresolvedAddressException.class, "its host name is unknown"),
            Map.entry(TimeoutException.class, "it timed out"),
            Map.entry(SocketTimeoutException.class, "it timed out"),
            Map.entry(HttpTimeoutException.class, "it timed out"),
            Map.entry(ConnectTimeoutException.class, "it timed out"),
            Map.entry(NoRouteToHostException.class, "there is no route to its host"),
            Map.entry(ConnectException.class, "the connection was refused"),
            Map.entry(IOException.class, "the connection failed"));

    private Causes() {}

    public static String of(Throwable failure) {
        List<Throwable> chain = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(DEPTH)
                .toList();
        return WORDS.stream()
                .filter(words -> chain.stream().anyMatch(words.getKey()::isInstance))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("the call failed");
    }
}

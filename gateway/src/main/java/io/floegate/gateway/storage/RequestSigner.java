package io.floegate.gateway.storage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.http.Json;
import io.vertx.core.Future;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/** Signs one S3 request with the gateway's own keys. */
public final class RequestSigner {
    /** Left to the client, or set anew by the signer. */
    private static final Set<String> UNSIGNED = Set.of(
            "range",
            "user-agent",
            "expect",
            "content-length",
            "amz-sdk-invocation-id",
            "amz-sdk-request",
            "amz-sdk-retry",
            "authorization",
            "host",
            "x-amz-date",
            "x-amz-content-sha256",
            "x-amz-security-token");

    private RequestSigner() {}

    /** Refuses a request that touches anything outside the site. */
    public static void check(S3Request request, Site site) {
        if (!request.touched().stream().allMatch(site::holds)) {
            throw S3Request.refused("it reaches outside the locations of " + site.table());
        }
    }

    /** Iceberg's {@code RemoteSignResult}. */
    public static Future<ObjectNode> sign(ObjectStore store, S3Request request) {
        // The signer insists on hashing the payload over plain HTTP, and does not have it. The scheme is not signed.
        var unsigned = SdkHttpRequest.builder()
                .method(SdkHttpMethod.fromValue(request.method()))
                .protocol("https")
                .host(request.uri().getHost())
                .port(request.uri().getPort() < 0 ? null : request.uri().getPort())
                .encodedPath(request.uri().getRawPath());
        request.query().forEach(unsigned::putRawQueryParameter);
        request.headers().forEach((name, values) -> {
            if (!UNSIGNED.contains(name)) {
                unsigned.putHeader(name, values);
            }
        });
        String body = request.body();
        return store.ownKeys().map(keys -> {
            SdkHttpRequest signed = AwsV4HttpSigner.create()
                    .sign(signing -> signing.identity(keys)
                            .request(unsigned.build())
                            .payload(body == null ? null : ContentStreamProvider.fromUtf8String(body))
                            .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                            .putProperty(
                                    AwsV4HttpSigner.REGION_NAME,
                                    store.catalog().storage().region())
                            .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                            .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false)
                            .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, body != null))
                    .request();
            var added = new TreeMap<>(signed.headers());
            // PyIceberg adds what it gets to what it has, so a header that it sent must not come back.
            added.keySet()
                    .removeIf(name -> request.headers().containsKey(name.toLowerCase(Locale.ROOT))
                            && !UNSIGNED.contains(name.toLowerCase(Locale.ROOT)));
            return Json.object().put("uri", request.uri().toString()).set("headers", Json.tree(added));
        });
    }
}

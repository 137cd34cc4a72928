package io.floegate.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.storage.S3Request;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A record prints all of its members unless it says otherwise, and its text may end up in a log or an error. */
class RecordTextTest {
    private static final String SECRET = "hunter2";

    @Test
    void aReplyDoesNotShowItsBody() {
        assertThat(Reply.json(200, Json.object().put("access_token", SECRET)))
                .asString()
                .contains("200")
                .doesNotContain(SECRET);
    }

    @Test
    void anOperationDoesNotShowItsBody() {
        ObjectPath catalog = ObjectPath.ofCatalog("prod");
        var operation = new Operation(
                Route.SIGN_REQUEST,
                Action.reading("signRequest", Target.of(catalog, Privilege.TABLE_READ_DATA)),
                catalog,
                Map.of(),
                Json.object().put("x-amz-security-token", SECRET),
                List.of());

        assertThat(operation).asString().contains("prod").doesNotContain(SECRET);
    }

    @Test
    void aRequestToSignDoesNotShowItsHeaders() {
        var request = new S3Request(
                "GET",
                URI.create("http://127.0.0.1/lake/file"),
                Map.of(),
                Map.of("x-amz-server-side-encryption-customer-key", List.of(SECRET)),
                null,
                Privilege.TABLE_READ_DATA,
                List.of());

        assertThat(request).asString().contains("GET").doesNotContain(SECRET);
    }
}

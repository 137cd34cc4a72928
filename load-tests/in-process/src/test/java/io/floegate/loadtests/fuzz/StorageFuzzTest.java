package io.floegate.loadtests.fuzz;

import static io.floegate.loadtests.fuzz.Refusals.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Location;
import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.storage.S3Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

class StorageFuzzTest {
    /** Only parsed against: nothing is sent. */
    private static final StorageConfig STORE = new StorageConfig(
            StorageConfig.Type.SIGN,
            URI.create("http://store.test"),
            null,
            "r",
            false,
            Duration.ZERO,
            "",
            null,
            null,
            false,
            null);

    @ValueSource(
            strings = {
                "s3a://Lake/a/b/",
                "abfs://c@account.test/x",
                "file:/tmp/x",
                "/tmp/x",
                "s3://u:p@lake/a",
                "s3://u:p@la\nke/a",
                "s3://lake/a/../b",
                "s3://lake//a"
            })
    @FuzzTest
    void aLocationHasOneSpellingAndNoWayOut(@NotNull String text) {
        Location.parse(text).ifPresent(location -> {
            assertThat(Location.parse(location.text())).contains(location);
            assertThat(location.bucket()).doesNotContainPattern("(?s):.*@");
            if (!location.key().isEmpty()) {
                assertThat(location.text()).endsWith("://" + location.bucket() + "/" + location.key());
                assertThat(location.key().split("/", -1)).doesNotContain("", ".", "..");
                assertThat(text).contains(location.key());
            }
        });
        Location.parseFile(text)
                .ifPresent(file -> assertThat(Location.parse(text)).contains(file));
    }

    @CsvSource({
        "GET, http://store.test/lake/t/a%20b.parquet, range, bytes=0-1",
        "PUT, http://lake.store.test/t/f?partNumber=1&uploadId=u, x-amz-copy-source, /lake/t/g",
        "GET, http://store.test/lake?list-type=2&prefix=t%2F, accept, any",
        "DELETE, http://store.test/lake/t/%2E%2E/f?x-id=DeleteObject, x-amz-acl, public-read"
    })
    @FuzzTest
    void aRequestToSignTouchesTheFileThatTheJdkReadsInItsUri(
            @NotNull String method, @NotNull String uri, @NotNull String header, @NotNull String value) {
        ObjectNode json = Json.object().put("method", method).put("uri", uri);
        json.putObject("headers").putArray(header).add(value);
        unlessRefused(() -> S3Request.parse(Fields.of(json, "the body"), STORE), 400, 403)
                .ifPresent(request -> {
                    URI read = URI.create(uri);
                    assertThat(read.getAuthority()).endsWith("store.test");
                    String named = read.getAuthority().equals("store.test")
                            ? "s3:/" + read.getPath()
                            : "s3://" + read.getAuthority().replaceFirst("\\.store\\.test$", "") + read.getPath();
                    Location touched = request.touched().get(request.touched().size() - 1);
                    if (touched.text().endsWith("_") && method.equals("GET")) {
                        assertThat(touched.text()).startsWith(named);
                    } else {
                        assertThat(touched.text()).isEqualTo(named);
                    }
                    assertThat(request.touched()).hasSize(header.equalsIgnoreCase("x-amz-copy-source") ? 2 : 1);
                });
    }

    @ValueSource(
            strings = {
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?><Delete xmlns=\"x\"><Object><Key>t/a&amp;b</Key></Object><Quiet>true</Quiet></Delete>",
                "<Delete><Object><Key>t/é</Key></Object> <Object><Key>t/b</Key></Object></Delete>",
                "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><Delete><Object><Key>t/é</Key></Object></Delete>"
            })
    @FuzzTest
    void aBulkDeleteNamesTheFilesThatAnXmlParserFinds(@NotNull String body) throws Exception {
        Optional<List<Location>> files = unlessRefused(() -> S3Request.filesToDelete("lake", body), 403);
        if (files.isEmpty()) {
            return;
        }
        var parsers = DocumentBuilderFactory.newDefaultInstance();
        parsers.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        var parser = parsers.newDocumentBuilder();
        parser.setErrorHandler(new DefaultHandler());
        NodeList keys;
        try {
            keys = parser.parse(new ByteArrayInputStream(body.getBytes(UTF_8))).getElementsByTagName("Key");
        } catch (SAXException | IOException deletesNothing) {
            return;
        }
        assertThat(files.get().stream().map(Location::key))
                .isEqualTo(IntStream.range(0, keys.getLength())
                        .mapToObj(i -> keys.item(i).getTextContent())
                        .toList());
    }
}

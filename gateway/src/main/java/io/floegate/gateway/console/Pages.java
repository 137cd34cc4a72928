package io.floegate.gateway.console;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** The console's files, held in memory. Every view's URL gets the same page, whose script draws the view. Thread-safe. */
public final class Pages {
    public static final String MOUNT = "/console";

    private static final String PAGE = "index.html";
    private static final List<String> VIEWS = List.of(
            "",
            "inbox",
            "audit",
            "alerts",
            "reviews",
            "principals",
            "roles",
            "tags",
            "jobs",
            "catalogs",
            "object",
            "lineage",
            "search",
            "principal",
            "role",
            "review",
            "decision");

    /** Libraries, by the names under which scripts import them. */
    private static final Map<String, String> VENDORED =
            Map.of("vendor/cytoscape.js", "/META-INF/resources/webjars/cytoscape/3.33.1/dist/cytoscape.esm.min.mjs");

    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "svg", "image/svg+xml");
    /** How the page names its files, and a script its imports. */
    private static final Pattern REFERENCE =
            Pattern.compile("(?:href=|src=|from |import\\()\"(\\.\\.?/[a-z/-]+\\.(?:css|js|svg))\"");

    /** With Trusted Types and no policy to make one, the browser refuses to turn any string into markup or code. */
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
                    + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                    + "require-trusted-types-for 'script'; trusted-types 'none'",
            "Cross-Origin-Opener-Policy",
            "same-origin",
            "Referrer-Policy",
            "no-referrer",
            "Cache-Control",
            "no-cache");

    private final Map<String, Reply> files = new HashMap<>();

    private Pages() {}

    /** Reads the page, and all that it refers to. Nothing else on the class path can be reached. */
    public static Pages load() {
        var pages = new Pages();
        Reply page = pages.add(PAGE);
        VIEWS.forEach(view -> pages.files.put(view, page));
        return pages;
    }

    public Future<Reply> serve(Call call) {
        if (call.path().equals(MOUNT)) {
            // Relative, as all the console's URLs are, so that it works behind a proxy that adds a prefix.
            return succeededFuture(Reply.empty(302).with("Location", MOUNT.substring(1) + "/"));
        }
        Reply file = files.get(call.path().substring(MOUNT.length() + 1));
        if (file == null) {
            throw Refusal.notFound("The console has no such page; it begins at " + MOUNT);
        }
        return succeededFuture(
                requireNonNull(file.headers().get("ETag")).equals(call.header("If-None-Match"))
                        ? new Reply(304, file.headers(), null)
                        : file);
    }

    private Reply add(String name) {
        String text = read(VENDORED.getOrDefault(name, name));
        var headers = new HashMap<>(HEADERS);
        headers.put("Content-Type", requireNonNull(TYPES.get(name.substring(name.lastIndexOf('.') + 1))));
        headers.put("ETag", '"' + UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString() + '"');
        var file = new Reply(200, Map.copyOf(headers), Buffer.buffer(text));
        files.put(name, file);
        REFERENCE
                .matcher(text)
                .results()
                .map(found -> URI.create(name).resolve(found.group(1)).toString())
                .filter(other -> !files.containsKey(other))
                .forEach(this::add);
        return file;
    }

    private static String read(String name) {
        try (InputStream in = requireNonNull(Pages.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package io.floegate.gateway.upstream.transport;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.Flavor;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.upstream.Dialect;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Nessie's prefix, which is a reference and perhaps a warehouse: {@code main%7Cwh}. */
@Internal
public final class NessiePrefix {
    private static final Pattern WAREHOUSE = Pattern.compile("(?i)(\\||%7C).*");
    private static final Pattern COMMIT = Pattern.compile("/trees/[^?]*?(?:@|%40)(\\p{XDigit}{8,64})/snapshot/");

    private NessiePrefix() {}

    static Optional<String> branchIn(Dialect announced) {
        return announced
                .setting("prefix")
                .map(prefix -> WAREHOUSE.matcher(prefix).replaceFirst("").replaceAll("(?i)%[12]F", "/"))
                .filter(Flavor::isNessieBranch);
    }

    /** The same warehouse on that reference. In a path, Nessie takes the unit separator for a name's slash. */
    static Dialect on(CatalogConfig catalog, Dialect announced, String reference) {
        Matcher warehouse = WAREHOUSE.matcher(announced.setting("prefix").orElse(""));
        return announced.under(Dialect.root(catalog) + "/" + Percent.encode(reference.replace('/', '\u001f'))
                + (warehouse.find() ? warehouse.group().replace("|", "%7C") : ""));
    }

    /** The hash in the link with which Nessie answers a commit. */
    public static Optional<String> commitIn(String link) {
        return COMMIT.matcher(link).results().findFirst().map(found -> found.group(1));
    }
}

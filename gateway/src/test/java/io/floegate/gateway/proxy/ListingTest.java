package io.floegate.gateway.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Percent;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Lists and their paging. */
class ListingTest {
    private final Rig rig = Rig.shared();
    private final Client root = rig.root().catalog();
    private final ObjectPath sales = Lake.namespace(root, "sales");
    private final List<ObjectPath> tables = Stream.of("hidden1", "hidden2", "hidden3", "hidden4", "shown")
            .map(name -> Lake.table(root, sales, name))
            .toList();
    private final String url = Lake.url(sales) + "/tables";
    private final User bob = rig.user("bob");

    /** As Gravitino pages: the token is the last name, in clear. It pages even when not asked to. */
    @BeforeEach
    void pageByName() {
        rig.tap().on("GET .*/tables(\\?.*)?", request -> {
            String after = Percent.decodeForm(URI.create(request.target()).getRawQuery())
                    .getOrDefault("pageToken", "");
            List<ObjectPath> page = tables.stream()
                    .filter(table -> table.name().compareTo(after) > 0)
                    .limit(2)
                    .toList();
            String next = page.size() < 2 ? "null" : "'" + page.get(1).name() + "'";
            return Answer.of(
                    200,
                    "{'identifiers':[%s],'next-page-token':%s}"
                            .formatted(page.stream().map(Lake::identifier).collect(joining(",")), next));
        });
    }

    private List<JsonNode> pages() {
        var pages = new ArrayList<JsonNode>();
        for (String token = "";
                token != null;
                token = pages.get(pages.size() - 1).get("next-page-token").textValue()) {
            pages.add(bob.catalog()
                    .get(url + "?pageSize=2&pageToken=" + token)
                    .expect(200)
                    .json());
        }
        return pages;
    }

    @Test
    void theOneVisibleTableAppearsOnceWithOrWithoutPaging() {
        rig.allow(bob, Privilege.TABLE_READ_DATA, tables.get(4));

        assertThat(pages())
                .singleElement()
                .satisfies(page -> assertThat(page.findValuesAsText("name")).containsExactly("shown"));
        assertThat(bob.catalog().get(url).json().findValuesAsText("name")).containsExactly("shown");
    }

    @Test
    void pageTokensRevealNoNameAndServeNoOtherList() {
        rig.allow(bob, Privilege.TABLE_READ_DATA, tables.get(0));
        rig.allow(bob, Privilege.TABLE_READ_DATA, tables.get(4));

        List<JsonNode> pages = pages();
        String token = pages.get(0).get("next-page-token").asText();

        assertThat(pages.stream().flatMap(page -> page.findValuesAsText("name").stream()))
                .containsExactly("hidden1", "shown");
        assertThat(token + new String(Base64.getUrlDecoder().decode(token), UTF_8))
                .doesNotContain("hidden");
        bob.catalog().get(Lake.url(sales) + "/views?pageToken=" + token).expect(400);
        bob.catalog().get(url + "?pageToken=hidden2").expect(400);
    }

    @Test
    void aTableIsListedJustWhenItsExistenceMayBeChecked() {
        rig.allow(bob, Privilege.TABLE_LIST, sales);
        rig.deny(bob, Privilege.TABLE_LIST, tables.get(1));
        rig.emit(new AccessEvent.InheritanceSet(rig.securable(tables.get(2)), false));

        assertThat(bob.catalog().get(url).json().findValuesAsText("name"))
                .containsExactly("hidden1", "hidden4", "shown")
                .isEqualTo(tables.stream()
                        .filter(table -> bob.catalog().head(Lake.url(table)).status() == 204)
                        .map(ObjectPath::name)
                        .toList());
    }
}

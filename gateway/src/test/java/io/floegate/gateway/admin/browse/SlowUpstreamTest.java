package io.floegate.gateway.admin.browse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What people are shown, and what it costs the upstream, while that answers late or only in part. */
class SlowUpstreamTest {
    private static final String API = "/api/floegate/v1";

    private final Rig rig = Rig.shared();
    private final User root = rig.root();
    private final User user = rig.user("visitor");
    private final ObjectPath sales = Lake.namespace(root.catalog(), "sales");
    private final ObjectPath orders = Lake.table(root.catalog(), sales, "orders");

    @Test
    void aDenyDoesNotWaitOutAnUpstreamThatHangs() {
        var hang = new CompletableFuture<Void>();
        rig.tap().on(".*/orders.*", request -> {
            hang.join();
            return rig.tap().pass(request);
        });
        try {
            assertThat(root.http()
                            .post(
                                    API + "/grants",
                                    "{'privileges':['reader'],'effect':'deny','on':'%s','to':'principal:%s'}"
                                            .formatted(orders, user.name()))
                            .expect(201)
                            .text())
                    .contains("within 5 s", "last seen");
        } finally {
            hang.complete(null);
        }
    }

    @Test
    void aListIsNotReadOnOnceItsCallerWasToldWhatWasLastSeen() {
        var answered = new CompletableFuture<Void>();
        String pages = "GET .*/%s/tables(\\?.*)?".formatted(sales.name());
        rig.tap().on(pages, request -> {
            answered.join();
            return Answer.of(200, "{'identifiers':[],'next-page-token':'%s'}".formatted(Rig.unique("page")));
        });
        try {
            JsonNode listed =
                    root.http().get(API + "/children?on=" + sales).expect(200).json();

            assertThat(listed.get("problem").asText()).contains("within 5 s");
            assertThat(listed.findValuesAsText("name")).containsExactly("orders");
        } finally {
            answered.complete(null);
        }
        await().during(Duration.ofMillis(500))
                .until(() -> rig.tap().seen(".*pageToken=page.*").isEmpty());
    }

    @Test
    void lookUpsThatWereGivenUpStillCountAgainstTheirPrincipalAndNoOther() {
        var lookUps = new BriefLookUps();
        var sent = new AtomicInteger();
        var sentBeforeTheAnswer = new AtomicInteger();
        Promise<String> hanging = Promise.promise();
        Function<User, Future<String>> ask = asker -> lookUps.run(asker.id(), sales, () -> {
            sent.incrementAndGet();
            return hanging.future();
        });
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        try {
            Context loop = vertx.getOrCreateContext();
            Function<Supplier<Future<?>>, Boolean> succeeds = work -> {
                var outcome = new CompletableFuture<Boolean>();
                loop.runOnContext(now -> work.get().onComplete(result -> outcome.complete(result.succeeded())));
                return outcome.join();
            };

            var burst = new ArrayList<Future<String>>();
            assertThat(succeeds.apply(() -> {
                        Stream.generate(() -> ask.apply(user)).limit(20).forEach(burst::add);
                        return Future.join(burst);
                    }))
                    .isFalse();
            assertThat(burst)
                    .filteredOn(lookUp -> lookUp.cause().getMessage().contains("behind your earlier look-ups"))
                    .hasSize(12);
            assertThat(sent).hasValue(8);

            assertThat(succeeds.apply(() -> {
                        List<Future<String>> both = List.of(ask.apply(user), ask.apply(root));
                        sentBeforeTheAnswer.set(sent.get());
                        hanging.complete("late");
                        return Future.all(both);
                    }))
                    .isTrue();
            assertThat(sentBeforeTheAnswer).hasValue(9);
            assertThat(sent).hasValue(10);
        } finally {
            vertx.close().await();
        }
    }

    @Test
    void aTableWhoseLookUpFailsIsNotTakenForTheNamespaceOfItsName() {
        Lake.create(root.catalog(), sales.child(Kind.NAMESPACE, "orders"));
        rig.tap().on(".*/tables/orders.*", request -> Answer.error(500, "ServerError", "broken"));

        JsonNode shown = root.http()
                .get(API + "/object?kind=table&on=" + orders)
                .expect(200)
                .json();

        assertThat(shown.get("found").asBoolean()).isTrue();
        assertThat(shown.get("problem").asText()).contains("500");
        assertThat(Cli.as(root)
                        .run("grant reader --on %s --to principal:%s", orders, user.name())
                        .err())
                .contains("500");
        assertThat(rig.state().roles().reachedBy(Grantee.principal(user.id())))
                .allSatisfy(
                        role -> assertThat(rig.state().grants().ofRole(role)).isEmpty());
    }

    @Test
    void aTableThatTheLogDoesNotKnowIsNotTakenForTheNamespaceEither() {
        ObjectPath unseen = Lake.table(rig.direct(), sales, "unseen");
        Lake.create(root.catalog(), sales.child(Kind.NAMESPACE, "unseen"));
        rig.tap().on(".*/tables/unseen.*", request -> Answer.error(500, "ServerError", "broken"));

        assertThat(Cli.as(root)
                        .run("grant reader --on %s --to principal:%s", unseen, user.name())
                        .err())
                .contains("500");
        Cli.as(root)
                .run("grant reader --on %s --kind namespace --to principal:%s", unseen, user.name())
                .json();
    }

    @Test
    void aViewThatATableHasReplacedDoesNotStandInTheWayOfAGrant() {
        ObjectPath view = Lake.create(root.catalog(), sales.child(Kind.VIEW, "replaced"));
        rig.direct().delete(Lake.url(view)).expect(204);
        ObjectPath table = Lake.table(rig.direct(), sales, "replaced");
        rig.tap().on("GET .*/views/replaced.*", request -> Answer.error(404, "NoSuchTableException", "not a view"));

        Cli.as(root)
                .run("grant reader --on %s --to principal:%s", table, user.name())
                .json();

        user.catalog().get(Lake.url(table)).expect(200);
    }
}

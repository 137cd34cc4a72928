package io.floegate.loadtests.inprocess;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.floegate.eventlog.broker.EmbeddedBroker;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Product;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.utils.Utils;

/**
 * One table's history in a log of that many activity events and in one of a tenth, and a replay of the longer.
 *
 * @param entries in that table's history, in both logs
 */
public record AuditBenchmark(int events, int entries, int rounds) {
    record Result(Traffic.Written written, ReplayRun replay, long indexBytes) {}

    /** Takes the number of events, a multiple of 4,000, if it should not be a million. */
    public static void main(String[] args) throws Exception {
        new AuditBenchmark(args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000, 200, 100).run(System.out);
    }

    Result run(PrintStream out) throws IOException, InterruptedException, ExecutionException {
        if (events <= 0 || events % (20 * entries) != 0) {
            throw new IllegalArgumentException("The number of events must be a multiple of " + 20 * entries);
        }
        Path dir = Product.newDirectory("audit");
        out.printf(
                "%s activity events, %s cores, Java %s%n",
                events, Runtime.getRuntime().availableProcessors(), Runtime.version());
        HttpServer upstream = absentUpstream();
        String url = "http://127.0.0.1:" + upstream.getAddress().getPort();
        Result result;
        try (var broker = EmbeddedBroker.start(dir.resolve("kafka"), 0);
                var small = new BusyRealm(dir, "small", broker.bootstrapServers(), url);
                var large = new BusyRealm(dir, "large", broker.bootstrapServers(), url)) {
            small.fill(events / 10, entries);
            Traffic.Written written = large.fill(events, entries);
            out.printf(
                    "Bytes in Kafka: attempt %s, outcome %s, read %s%n",
                    written.attemptBytes() / written.commits(),
                    written.outcomeBytes() / written.commits(),
                    large.segmentBytes(dir.resolve("kafka"), Topic.READS) / written.reads());
            ReplayRun replay = ReplayRun.of(dir, large.export(), large.key());
            print(out, written, replay);
            for (BusyRealm realm : List.of(small, large)) {
                BusyRealm.Indexed indexed = realm.index();
                out.printf(
                        "Index of %s events: built in %s s, with %s s of CPU%n",
                        realm == small ? events / 10 : events,
                        indexed.wall().toSeconds(),
                        indexed.cpu().toSeconds());
            }
            compareHistories(out, small, large);
            result = new Result(written, replay, large.indexBytes());
            out.printf("Bytes in the index: %s an event%n", result.indexBytes() / (events + written.reads()));
        } finally {
            upstream.stop(0);
        }
        // Gigabytes. After a failure they stay, with the logs.
        Utils.delete(dir.toFile());
        return result;
    }

    /** The two take turns, so that what else the machine does falls on both. The first half warms them up. */
    private void compareHistories(PrintStream out, BusyRealm small, BusyRealm large) {
        Api smallApi = small.asRoot();
        Api largeApi = large.asRoot();
        var inSmall = new ArrayList<Double>();
        var inLarge = new ArrayList<Double>();
        for (int round = 0; round < 2 * rounds; round++) {
            inSmall.add(millisOfHistory(smallApi, small.historyPath()));
            inLarge.add(millisOfHistory(largeApi, large.historyPath()));
        }
        double few = Meter.median(inSmall.subList(rounds, 2 * rounds));
        double many = Meter.median(inLarge.subList(rounds, 2 * rounds));
        out.printf(
                Locale.ROOT,
                "History of %s commits: %.1f ms among %s events, %.1f ms among %s; ratio %.2f%n",
                entries,
                few,
                events / 10,
                many,
                events,
                many / few);
    }

    private double millisOfHistory(Api api, String path) {
        var meter = new Meter();
        JsonNode reply = meter.time(() -> api.call("GET", path, ""));
        long commits = reply.required("events")
                .valueStream()
                .filter(entry -> entry.path("kind").asText().equals("commit")
                        && entry.path("outcome").asText().equals("committed"))
                .count();
        if (commits != entries) {
            throw new IllegalStateException("The history has %s commits, not %s".formatted(commits, entries));
        }
        return meter.wallSeconds() * 1000;
    }

    private static void print(PrintStream out, Traffic.Written written, ReplayRun replay) {
        if (replay.decisions() != written.decisions() || replay.flaws() > 0) {
            throw new IllegalStateException(
                    "%s decisions were written, but: %s".formatted(written.decisions(), replay));
        }
        Meter own = written.deciding();
        out.printf(
                Locale.ROOT,
                "%s decisions by Inquiry: %.1f s, with %.1f s of CPU%n",
                written.decisions(),
                own.wallSeconds(),
                own.cpuSeconds());
        out.printf(
                Locale.ROOT,
                "Replay in 512 MiB: %.1f s, with %.1f s of CPU; %s differences, %s lines of progress; speed ratio %.2f, by CPU %.2f%n",
                replay.wallSeconds(),
                replay.cpuSeconds(),
                replay.differences(),
                replay.progressLines(),
                own.wallSeconds() / replay.wallSeconds(),
                own.cpuSeconds() / replay.cpuSeconds());
    }

    /** The audit needs no upstream. One that answered would have the gateway notice that the tables are made up. */
    private static HttpServer absentUpstream() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(503, -1);
            exchange.close();
        });
        server.start();
        return server;
    }
}

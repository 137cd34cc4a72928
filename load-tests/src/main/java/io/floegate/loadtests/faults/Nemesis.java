package io.floegate.loadtests.faults;

import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.Set;

/** Plays one fault at a time, and waits until the cluster is whole again. */
final class Nemesis {
    private final Kafka kafka;
    private final Gateways gateways;
    private final Upstream upstream;
    private final Duration session;
    private final Random random;

    Nemesis(Kafka kafka, Gateways gateways, Upstream upstream, Duration session, Random random) {
        this.kafka = kafka;
        this.gateways = gateways;
        this.upstream = upstream;
        this.session = session;
        this.random = random;
    }

    Fault.Episode play(Fault fault) throws IOException, InterruptedException {
        int leader = awaitWhole();
        // The first gateway is never killed, so that its memory can be watched over the whole run.
        int node =
                fault == Fault.KILL_GATEWAY ? 1 + random.nextInt(Gateways.NODES - 1) : random.nextInt(Gateways.NODES);
        Jvm gateway = gateways.process(node);
        int follower = (leader + 1 + random.nextInt(Kafka.BROKERS - 1)) % Kafka.BROKERS;
        // Some end before Kafka has noticed, and some after.
        long millis = 1000 + random.nextLong(session.toMillis() + 1000);
        long pastElection = session.toMillis() + 1000 + random.nextInt(1000);
        long began = System.nanoTime();
        switch (fault) {
            case KILL_GATEWAY -> kill(gateway, 500);
            case PAUSE_GATEWAY -> pause(gateway, millis);
            case KILL_LEADER -> kill(kafka.broker(leader), pastElection);
            case KILL_FOLLOWER -> kill(kafka.broker(follower), pastElection);
            case PAUSE_BROKER -> pause(kafka.broker(random.nextBoolean() ? leader : follower), millis);
            case CUT_NODE -> isolate(Set.of(gateway.name()), 3000 + random.nextInt(3000));
            case CUT_NODE_WITH_LEADER ->
                isolate(Set.of(gateway.name(), kafka.broker(leader).name()), pastElection + 6000);
            case UPSTREAM_HANGS -> upset(Upstream.Mood.HANGS);
            case UPSTREAM_DROPS -> upset(Upstream.Mood.DROPS);
        }
        var episode = new Fault.Episode(fault, node, began, System.nanoTime());
        // Until Kafka has noticed a fault, it reports that all is well.
        Thread.sleep(1000);
        awaitWhole();
        return episode;
    }

    private int awaitWhole() throws IOException, InterruptedException {
        gateways.awaitReady();
        return kafka.awaitHealthy(gateways.topic("access"));
    }

    private static void kill(Jvm process, long millis) throws IOException, InterruptedException {
        process.kill();
        Thread.sleep(millis);
        process.startAgain();
    }

    private static void pause(Jvm process, long millis) throws IOException, InterruptedException {
        process.setPaused(true);
        Thread.sleep(millis);
        process.setPaused(false);
    }

    private void isolate(Set<String> island, long millis) throws InterruptedException {
        kafka.network().isolate(island);
        Thread.sleep(millis);
        kafka.network().isolate(Set.of());
    }

    private void upset(Upstream.Mood mood) throws InterruptedException {
        upstream.setMood(mood);
        Thread.sleep(3000);
        upstream.setMood(Upstream.Mood.WELL);
    }
}

package io.floegate.loadtests.faults;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Every link to Kafka, each one a relay that can be cut. Kafka advertises one name to all, so each process gets a hosts
 * file in which that name means a loopback address of its own.
 */
final class Network implements AutoCloseable {
    static final String KAFKA_HOST = "kafka.test";

    private record Link(String from, String to, Relay relay) {}

    private final Path dir;
    private final Map<String, Integer> servers;
    private final Map<String, Path> hostsFiles = new HashMap<>();
    private final List<Link> links = new ArrayList<>();

    /** @param servers the port of each process that others connect to */
    Network(Path dir, Map<String, Integer> servers) {
        this.dir = dir;
        this.servers = servers;
    }

    /** The JVM option that puts a process on this network. */
    synchronized String join(String member) throws IOException {
        if (!hostsFiles.containsKey(member)) {
            InetAddress address = InetAddress.getByAddress(new byte[] {127, 0, 0, (byte) (10 + hostsFiles.size())});
            for (Map.Entry<String, Integer> server : servers.entrySet()) {
                links.add(new Link(member, server.getKey(), new Relay(address, server.getValue())));
            }
            String hosts = "127.0.0.1 localhost %s%n%s %s%n"
                    .formatted(InetAddress.getLocalHost().getHostName(), address.getHostAddress(), KAFKA_HOST);
            hostsFiles.put(member, Files.writeString(dir.resolve(member + ".hosts"), hosts));
        }
        return "-Djdk.net.hosts.file=" + hostsFiles.get(member);
    }

    /** From now on these reach only one another. The empty set heals every link. */
    synchronized void isolate(Set<String> island) {
        links.forEach(link -> link.relay().setCut(island.contains(link.from()) != island.contains(link.to())));
    }

    @Override
    public synchronized void close() throws IOException {
        for (Link link : links) {
            link.relay().close();
        }
    }
}

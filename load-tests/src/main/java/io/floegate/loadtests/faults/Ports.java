package io.floegate.loadtests.faults;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Ports for processes that restart: below those that Linux gives to connections, one of which could take a port meanwhile. */
final class Ports {
    private Ports() {}

    static List<Integer> free(int count) {
        return ThreadLocalRandom.current()
                .ints(12_000, 32_000)
                .distinct()
                .filter(Ports::isFree)
                .limit(count)
                .boxed()
                .toList();
    }

    private static boolean isFree(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}

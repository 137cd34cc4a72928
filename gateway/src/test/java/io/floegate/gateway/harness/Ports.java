package io.floegate.gateway.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on loopback. */
public final class Ports {
    private static final FileChannel LOCKS = openLocks();

    private Ports() {}

    /**
     * One for a server that is about to start. It lies below those that Linux gives to connections, one of which could take
     * it meanwhile; and a lock on one byte of a shared file keeps it from the other test JVMs until this one ends.
     */
    public static int free() {
        return ThreadLocalRandom.current()
                .ints(12_000, 32_000)
                .filter(Ports::take)
                .findFirst()
                .orElseThrow();
    }

    /** One on which nothing listens, and no other test will. */
    public static int closed() {
        return free();
    }

    private static synchronized boolean take(int port) {
        try {
            if (LOCKS.tryLock(port, 1, false) == null) {
                return false;
            }
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
            return true;
        } catch (BindException | OverlappingFileLockException taken) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static FileChannel openLocks() {
        Path file =
                Path.of(System.getProperty("java.io.tmpdir"), "floegate-test-ports-" + System.getProperty("user.name"));
        try {
            return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package io.floegate.loadtests.faults;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One TCP link on loopback. While it is cut it is silent, as a lost route is, and what it holds arrives late when it
 * heals. Thread-safe.
 */
final class Relay implements AutoCloseable {
    private final ServerSocket listener;
    private final int targetPort;
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private boolean cut;

    /** Leads from a port of that address to the same port of 127.0.0.1. */
    Relay(InetAddress address, int port) throws IOException {
        this.listener = new ServerSocket(port, 256, address);
        this.targetPort = port;
        Threads.start("relay", this::accept);
    }

    synchronized void setCut(boolean cut) {
        this.cut = cut;
        notifyAll();
    }

    private synchronized void awaitHealed() throws InterruptedException {
        while (cut) {
            wait();
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket near = listener.accept();
                Threads.start("relay", () -> connect(near));
            }
        } catch (IOException closed) {
            // The run is over.
        }
    }

    private void connect(Socket near) {
        open.add(near);
        try (near;
                var far = new Socket()) {
            awaitHealed();
            far.connect(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), targetPort));
            Threads.start("relay", () -> copy(far, near));
            copy(near, far);
        } catch (IOException | InterruptedException targetIsDown) {
            // The caller sees its connection close.
        } finally {
            open.remove(near);
        }
    }

    private void copy(Socket from, Socket to) {
        byte[] bytes = new byte[16 << 10];
        try (to) {
            to.setTcpNoDelay(true);
            for (int length = 0; length >= 0; ) {
                to.getOutputStream().write(bytes, 0, length);
                length = from.getInputStream().read(bytes);
                awaitHealed();
            }
        } catch (IOException | InterruptedException oneEndLeft) {
            // Closing the other end passes that on.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        setCut(false);
        for (Socket socket : open) {
            socket.close();
        }
    }
}

package io.floegate.gateway.contract;

import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.util.stream.Stream;
import org.testcontainers.containers.GenericContainer;

/** Keeps a container's ports off the network: Docker publishes them on every interface unless it is told otherwise. */
final class Loopback {
    private Loopback() {}

    static void only(CreateContainerCmd command) {
        command.getHostConfig()
                .withPublishAllPorts(false)
                .withPortBindings(Stream.of(command.getExposedPorts())
                        .map(port -> new PortBinding(Ports.Binding.bindIp("127.0.0.1"), port))
                        .toList());
    }

    static String url(GenericContainer<?> container, int port) {
        return "http://127.0.0.1:" + container.getMappedPort(port);
    }
}

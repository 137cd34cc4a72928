package org.apache.iceberg.rest;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.eclipse.jetty.compression.gzip.GzipCompression;
import org.eclipse.jetty.compression.server.CompressionHandler;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/**
 * Iceberg's reference REST server, on loopback. Its own launcher listens on every interface, and the adapter that makes
 * it the reference is visible only from this package.
 */
public final class ReferenceServer implements AutoCloseable {
    private final JdbcCatalog catalog = new JdbcCatalog();
    private final Server jetty;

    /** With its warehouse in the directory. */
    public ReferenceServer(Path dir) throws Exception {
        this(dir, localWarehouse(dir));
    }

    public ReferenceServer(Path dir, Map<String, String> storage) throws Exception {
        this(dir, storage, 0);
    }

    private ReferenceServer(Path dir, Map<String, String> storage, int port) throws Exception {
        jetty = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        Map<String, String> properties = new HashMap<>(storage);
        properties.put("uri", "jdbc:sqlite:" + dir.resolve("catalog.db") + "?synchronous=OFF");
        properties.put("clients", "1");
        properties.put("jdbc.schema-version", "V1");
        catalog.setConf(new Configuration());
        catalog.initialize("rest_backend", properties);

        var servlets = new ServletContextHandler();
        var adapter = new RESTServerCatalogAdapter(new RESTCatalogServer.CatalogContext(catalog, properties));
        servlets.addServlet(new RESTCatalogServlet(adapter), "/*");
        var compression = new CompressionHandler(servlets);
        compression.putCompression(new GzipCompression());
        jetty.setHandler(compression);
        jetty.start();
    }

    /** Takes a directory and a port, and serves until it is ended. */
    public static void main(String[] args) throws Exception {
        Path dir = Path.of(args[0]);
        new ReferenceServer(dir, localWarehouse(dir), Integer.parseInt(args[1])).jetty.join();
    }

    private static Map<String, String> localWarehouse(Path dir) {
        return Map.of("warehouse", "file://" + dir.resolve("warehouse"));
    }

    public String url() {
        return "http://127.0.0.1:" + jetty.getURI().getPort();
    }

    @Override
    public void close() {
        try (catalog) {
            jetty.stop();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}

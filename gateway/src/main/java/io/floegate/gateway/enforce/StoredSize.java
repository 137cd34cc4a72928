package io.floegate.gateway.enforce;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.event.EventJson;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Measures what an event takes in the log, without keeping its bytes. */
final class StoredSize extends OutputStream {
    private static final ObjectMapper JSON = EventJson.newMapper();

    private long bytes;

    private StoredSize() {}

    static long of(Object event) {
        var size = new StoredSize();
        try {
            JSON.writeValue(size, event);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return size.bytes;
    }

    @Override
    public void write(int one) {
        bytes++;
    }

    @Override
    public void write(byte[] some, int offset, int length) {
        bytes += length;
    }
}

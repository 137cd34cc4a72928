package io.floegate.gateway.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.buffer.BufferInternal;
import java.util.stream.Stream;

/** Buffers over arrays and over other buffers. Vert.x's own factories copy, which for a large reply costs its size again. */
public final class Bytes {
    private Bytes() {}

    public static Buffer over(byte[] bytes) {
        return BufferInternal.buffer(Unpooled.wrappedBuffer(bytes));
    }

    public static Buffer joined(Buffer... parts) {
        return BufferInternal.buffer(
                Unpooled.wrappedBuffer(Stream.of(parts).map(Bytes::inside).toArray(ByteBuf[]::new)));
    }

    /** The buffer's own array where it has one, so nobody may write to it. */
    public static byte[] of(Buffer buffer) {
        ByteBuf inside = inside(buffer);
        return inside.hasArray() && inside.array().length == buffer.length() ? inside.array() : buffer.getBytes();
    }

    private static ByteBuf inside(Buffer buffer) {
        return ((BufferInternal) buffer).getByteBuf();
    }
}

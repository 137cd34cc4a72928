package io.floegate.projections.activity;

import java.util.Map;
import java.util.Optional;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/** By default each partition's store may take 100 MiB of memory, and is not compressed. Streams makes this by reflection. */
public final class SmallStores implements RocksDBConfigSetter {
    private @Nullable Cache cache;

    @Override
    public void setConfig(String store, Options options, Map<String, Object> settings) {
        cache = new LRUCache(8 << 20);
        options.setTableFormatConfig(((BlockBasedTableConfig) options.tableFormatConfig())
                .setBlockCache(cache)
                .setBlockSize(16 << 10));
        options.setWriteBufferSize(8 << 20);
        options.setMaxWriteBufferNumber(2);
        options.setCompressionType(CompressionType.LZ4_COMPRESSION);
    }

    @Override
    public void close(String store, Options options) {
        Optional.ofNullable(cache).ifPresent(Cache::close);
    }
}

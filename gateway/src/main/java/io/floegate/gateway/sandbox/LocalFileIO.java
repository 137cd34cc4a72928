package io.floegate.gateway.sandbox;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.iceberg.Files;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** Reads and writes {@code file:} locations without Hadoop. A Java client names this class as its {@code io-impl}. */
public final class LocalFileIO implements FileIO {
    private Map<String, String> properties = Map.of();

    @Override
    public void initialize(Map<String, String> given) {
        properties = Map.copyOf(given);
    }

    @Override
    public Map<String, String> properties() {
        return properties;
    }

    @Override
    public InputFile newInputFile(String location) {
        return new LocalFile(location, fileAt(location));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new LocalFile(location, fileAt(location));
    }

    @Override
    public void deleteFile(String location) {
        try {
            java.nio.file.Files.deleteIfExists(fileAt(location).toPath());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static File fileAt(String location) {
        var file = new File(location.replaceFirst("^file:(//)?", ""));
        if (!file.isAbsolute()) {
            throw new IllegalArgumentException("Not the absolute location of a local file: " + location);
        }
        return file;
    }

    /** Iceberg's own local files drop the scheme from their location, which would then end up in metadata. */
    private record LocalFile(String location, File file) implements InputFile, OutputFile {
        @Override
        public long getLength() {
            return file.length();
        }

        @Override
        public boolean exists() {
            return file.exists();
        }

        @Override
        public SeekableInputStream newStream() {
            return Files.localInput(file).newStream();
        }

        @Override
        public PositionOutputStream create() {
            return Files.localOutput(file).create();
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return Files.localOutput(file).createOrOverwrite();
        }

        @Override
        public InputFile toInputFile() {
            return this;
        }
    }
}

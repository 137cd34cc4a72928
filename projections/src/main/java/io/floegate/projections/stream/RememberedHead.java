package io.floegate.projections.stream;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.floegate.eventlog.chain.ChainHead;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The newest head that this node has ever seen, kept in a file. A log that was cut short or replaced would bring
 * revoked grants back, and nothing in such a log shows it. The Streams thread writes; any thread may check.
 */
final class RememberedHead implements AutoCloseable {
    private static final Pattern LINE = Pattern.compile("(\\d{18}) ([0-9a-f]{64})\n");

    private final Path path;
    private final RandomAccessFile file;
    private final long revisionAtStart;
    private final String digestAtStart;
    private long saved;

    RememberedHead(Path path) {
        this.path = path;
        try {
            Files.createDirectories(path.toAbsolutePath().getParent());
            String text = Files.exists(path) ? new String(Files.readAllBytes(path), US_ASCII) : "";
            Matcher line = LINE.matcher(text);
            if (!text.isEmpty() && !line.matches()) {
                throw new IllegalStateException(path + " is damaged. Delete it to accept the log as it is now.");
            }
            revisionAtStart = text.isEmpty() ? 0 : Long.parseLong(line.group(1));
            digestAtStart = text.isEmpty() ? ChainHead.EMPTY.digest() : line.group(2);
            saved = revisionAtStart;
            file = new RandomAccessFile(path.toFile(), "rw");
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot keep the log's head in " + path + ": " + e, e);
        }
    }

    /** Why a log that ends at this head is not the one that the node saw, if it is not. */
    Optional<String> objectionTo(ChainHead head) {
        if (head.revision() < revisionAtStart) {
            return objection("The log ends at revision " + head.revision() + ", but this node has seen revision "
                    + revisionAtStart);
        }
        return contradicts(head)
                ? objection("The log's revision " + head.revision() + " is not the one that this node has seen")
                : Optional.empty();
    }

    boolean contradicts(ChainHead head) {
        return head.revision() == revisionAtStart && !head.digest().equals(digestAtStart);
    }

    private Optional<String> objection(String what) {
        return Optional.of(what + ". Bring the full log back or, if it was restored on purpose, delete " + path);
    }

    /** One write of a fixed length within one disk sector, which a crash cannot leave half done. */
    void save(ChainHead head) {
        if (head.revision() <= saved) {
            return;
        }
        try {
            file.seek(0);
            file.write(
                    (String.format(Locale.ROOT, "%018d %s", head.revision(), head.digest()) + '\n').getBytes(US_ASCII));
            saved = head.revision();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot keep the log's head in " + path + ": " + e, e);
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package io.floegate.gateway.cli.catalogs;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.floegate.eventlog.model.Location;
import io.floegate.gateway.cli.client.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a list of files as people save it: plain lines, or the result of {@code remove_orphan_files} as a drawn table, CSV or TSV. */
final class FileList {
    private static final int MAX_BYTES = 64 << 20;
    private static final Pattern HEADER = Pattern.compile("(?i)orphan[_ ]file[_ ]location");

    /** A table's rules, a spreadsheet's empty rows and its hint at the separator, and the last line of spark-sql and of beeline. */
    private static final Pattern DECORATION =
            Pattern.compile("[-+=|:,;\"\\h]*|sep=.?|Time taken: .*|(\\d[\\d,]*|No) rows? selected.*");

    private static final Pattern PADDING = Pattern.compile("^\\h++|(?<!\\h)\\h++$");
    private static final Pattern CUT_SHORT = Pattern.compile("\\.\\.\\.$|/\\.\\.\\./|\u2026");

    /** Without a header nothing says that a comma divides cells, and a file's name may hold one. */
    private static final Layout PLAIN = new Layout('\t', 1, 0);

    private final ObjectReader csv = new CsvMapper().readerForListOf(String.class);
    private final Set<String> files = new LinkedHashSet<>();
    private Layout layout = PLAIN;

    private record Layout(char separator, int width, int column) {}

    private FileList() {}

    /** Each location once, in its normal spelling. A line that is in doubt is a failure that names it. */
    static List<String> read(Path path) {
        var list = new FileList();
        int number = 0;
        for (String line : text(path).lines().toList()) {
            number++;
            try {
                list.add(line.replace("\uFEFF", ""));
            } catch (Failure failure) {
                throw new Failure("%s, line %d: %s".formatted(path, number, failure.getMessage()));
            }
        }
        return List.copyOf(list.files);
    }

    private void add(String line) {
        if (DECORATION.matcher(line).matches()) {
            return;
        }
        if (line.contains("\uFFFD")) {
            throw new Failure("this is not UTF-8: save the list in that encoding");
        }
        if (line.startsWith("only showing top")) {
            throw new Failure("Spark left rows out: give show() a larger number of rows, or write the result as CSV");
        }
        Optional<Layout> header = HEADER.matcher(line).find() ? layoutOf(line) : Optional.empty();
        if (header.isPresent()) {
            layout = header.get();
            return;
        }
        List<String> cells = cells(line, layout.separator());
        if (cells.size() <= layout.column()
                || cells.stream().skip(layout.width()).anyMatch(cell -> !cell.isEmpty())) {
            throw new Failure("it has %d columns and not %d; a list with several needs the header orphan_file_location"
                    .formatted(cells.size(), layout.width()));
        }
        files.add(location(cells.get(layout.column())));
    }

    private Optional<Layout> layoutOf(String header) {
        char separator = Stream.of(',', ';', '|')
                .filter(sign -> header.indexOf(sign) >= 0)
                .findFirst()
                .orElse('\t');
        List<String> names = cells(header, separator);
        return IntStream.range(0, names.size())
                .filter(column -> HEADER.matcher(names.get(column)).matches())
                .mapToObj(column -> new Layout(separator, names.size(), column))
                .findFirst();
    }

    private List<String> cells(String line, char separator) {
        try {
            List<String> cells = csv.with(CsvSchema.emptySchema().withColumnSeparator(separator))
                    .readValue(line);
            return cells.stream()
                    .map(cell -> PADDING.matcher(cell).replaceAll(""))
                    .toList();
        } catch (IOException e) {
            throw new Failure("its quotes do not match");
        }
    }

    private static String location(String cell) {
        if (CUT_SHORT.matcher(cell).find()) {
            throw new Failure("the path is cut short: print it whole, as show(truncate=False) does");
        }
        // The text is not quoted, since the wrong file may have been named.
        return Location.parseFile(cell)
                .orElseThrow(() -> new Failure(
                        "this is not the location of one file, such as s3://lake/sales/orders/data/a.parquet"))
                .text();
    }

    private static String text(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new Failure("%s is larger than %d MiB: split it".formatted(path, MAX_BYTES >> 20));
            }
            // PowerShell and Excel save UTF-16 with a mark, whose bytes never occur in UTF-8.
            boolean wide = bytes.length > 1 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
            return new String(bytes, wide ? UTF_16 : UTF_8);
        } catch (IOException e) {
            throw new Failure("Cannot read %s: %s"
                    .formatted(path, e instanceof NoSuchFileException ? "there is no such file" : e.getMessage()));
        }
    }
}

package io.floegate.gateway.cli.client;

import static java.util.stream.Collectors.joining;

import io.floegate.eventlog.Internal;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows in aligned columns. A column with nothing in it is left out. */
@Internal
public final class Table<T> {
    private final Terminal terminal;
    private final List<T> rows;
    private final List<StringBuilder> lines;

    Table(Terminal terminal, List<T> rows) {
        this.terminal = terminal;
        this.rows = rows;
        this.lines = Stream.generate(StringBuilder::new).limit(rows.size() + 1L).toList();
    }

    public Table<T> column(String heading, Function<T, @Nullable Object> value) {
        List<String> cells = Stream.concat(
                        Stream.of(heading), rows.stream().map(row -> Terminal.visible(cell(value.apply(row)))))
                .toList();
        if (cells.stream().skip(1).anyMatch(cell -> !cell.isEmpty())) {
            int width = cells.stream().mapToInt(String::length).max().orElseThrow() + 2;
            for (int i = 0; i < cells.size(); i++) {
                lines.get(i)
                        .append(cells.get(i))
                        .append(" ".repeat(width - cells.get(i).length()));
            }
        }
        return this;
    }

    /** A member of a part that a row may lack. */
    public <P> Table<T> column(String heading, Function<T, @Nullable P> part, Function<P, @Nullable Object> value) {
        return column(heading, row -> {
            P found = part.apply(row);
            return found == null ? null : value.apply(found);
        });
    }

    public void print() {
        if (rows.isEmpty()) {
            terminal.say("(none)");
        } else {
            lines.forEach(line -> terminal.say(line.toString().stripTrailing()));
        }
    }

    private static String cell(@Nullable Object value) {
        return value instanceof List<?> items
                ? items.stream().map(String::valueOf).collect(joining(","))
                : Objects.toString(value, "");
    }
}

package io.floegate.gateway.lineage;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an OpenLineage event says of the way that data went. The rest of it is not kept. */
record LineageReport(Run run, List<Write> writes) {
    /**
     * @param id absent for a job event or a dataset event
     * @param application the parent run of a Spark statement, which all its events share
     * @param ended whether no later event of this run will tell more
     * @param selects whether its SQL is known to read some table
     */
    record Run(String job, @Nullable String id, @Nullable String application, boolean ended, boolean selects) {
        /** Spark runs a CTAS as an inner write, which names the columns, inside commands that name few or none. */
        private static final Pattern WRAPPER =
                Pattern.compile(".*\\.(command_result|(atomic_)?(create|replace)_table_as_select)(\\..*)?");

        boolean wrapsAnother() {
            return application != null && WRAPPER.matcher(job).matches();
        }
    }

    /** @param catalogs from Spark's catalog facet: the warehouse, then the engine's own name for it */
    record Dataset(DatasetName name, List<DatasetName> symlinks, List<String> catalogs) {
        Stream<DatasetName> names() {
            return Stream.concat(Stream.of(name), symlinks.stream());
        }
    }

    /**
     * @param flows into its columns; none if the event does not tell
     * @param schema its top-level columns, as far as the event lists them
     * @param sourceless those of them that hold only a row count or a constant
     * @param replaces whether columns that the schema lacks are about to be dropped
     */
    record Write(
            Dataset output,
            List<Dataset> inputs,
            List<Flow> flows,
            List<String> schema,
            Set<String> sourceless,
            boolean replaces) {
        /**
         * The columns whose sources are named. For a MERGE, Spark names only the column's own old value, whatever is
         * assigned to it.
         */
        Set<String> explained() {
            return Stream.concat(
                            sourceless.stream(),
                            flows.stream()
                                    .filter(flow -> !flow.source().equals(output))
                                    .flatMap(flow -> Stream.ofNullable(flow.to())))
                    .collect(toSet());
        }

        boolean namesColumns() {
            return copiesNothing() || flows.stream().anyMatch(flow -> flow.to() != null);
        }

        boolean copiesNothing() {
            return !schema.isEmpty() && sourceless.containsAll(schema);
        }
    }

    /**
     * @param from absent if it may be any column
     * @param to absent if it bears on all of the output, as a filter or a join key does
     */
    record Flow(
            Dataset source, @Nullable String from, @Nullable String to) {}

    Stream<Dataset> datasets() {
        return writes.stream()
                .flatMap(write -> Stream.concat(Stream.of(write.output()), write.inputs().stream()))
                .distinct();
    }
}

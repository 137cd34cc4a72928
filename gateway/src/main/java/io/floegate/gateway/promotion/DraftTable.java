package io.floegate.gateway.promotion;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.types.TypeUtil;

/** A table in memory, whose metadata gathers the updates that are made to it. */
final class DraftTable implements TableOperations {
    private final Table table = new BaseTable(this, "draft");
    private TableMetadata current;

    DraftTable(TableMetadata base) {
        current = base;
    }

    /** Columns come before what uses them, and go after it. */
    void follow(TableMetadata source, boolean prune) {
        Definition wanted = Definition.of(source);
        table.updateSchema().unionByNameWith(source.schema()).commit();
        partitionLike(source, wanted);
        if (!Definition.of(current).order().equals(wanted.order())) {
            sortLike(source);
        }
        if (prune) {
            dropColumnsBut(wanted.columns().keySet());
        }
        Map<String, String> present = Definition.of(current).properties();
        UpdateProperties properties = table.updateProperties();
        wanted.properties().forEach(properties::set);
        present.keySet().stream()
                .filter(name -> prune && !wanted.properties().containsKey(name))
                .forEach(properties::remove);
        properties.commit();
    }

    private void partitionLike(TableMetadata source, Definition wanted) {
        List<String> present = Definition.of(current).partitioning();
        if (Set.copyOf(present).equals(Set.copyOf(wanted.partitioning()))) {
            return;
        }
        UpdatePartitionSpec update = table.updateSpec();
        for (PartitionField field : Definition.liveFields(current)) {
            if (!wanted.partitioning().contains(Definition.term(current.schema(), field))) {
                update.removeField(field.name());
            }
        }
        for (PartitionField field : Definition.liveFields(source)) {
            if (!present.contains(Definition.term(source.schema(), field))) {
                update.addField(
                        Expressions.transform(source.schema().findColumnName(field.sourceId()), field.transform()));
            }
        }
        update.commit();
    }

    private void sortLike(TableMetadata source) {
        ReplaceSortOrder order = table.replaceSortOrder();
        for (SortField field : source.sortOrder().fields()) {
            var term = Expressions.transform(source.schema().findColumnName(field.sourceId()), field.transform());
            order = field.direction() == SortDirection.ASC
                    ? order.asc(term, field.nullOrder())
                    : order.desc(term, field.nullOrder());
        }
        order.commit();
    }

    /**
     * What is nested in a dropped column goes with it. A column that the table was ever partitioned by stays: many
     * Iceberg releases cannot read a table with a partition spec that lacks its source.
     */
    private void dropColumnsBut(Set<String> wanted) {
        Map<Integer, String> names = TypeUtil.indexNameById(current.schema().asStruct());
        Map<Integer, Integer> parents = TypeUtil.indexParents(current.schema().asStruct());
        var kept = new HashSet<>(wanted);
        current.specs().stream()
                .flatMap(spec -> spec.fields().stream())
                .flatMap(field -> Stream.iterate(field.sourceId(), Objects::nonNull, parents::get))
                .map(names::get)
                .forEach(kept::add);
        UpdateSchema update = table.updateSchema();
        names.forEach((id, name) -> {
            if (!kept.contains(name) && (!parents.containsKey(id) || kept.contains(names.get(parents.get(id))))) {
                update.deleteColumn(name);
            }
        });
        update.commit();
    }

    @Override
    public TableMetadata current() {
        return current;
    }

    @Override
    public TableMetadata refresh() {
        return current;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
        current = next;
    }

    @Override
    public FileIO io() {
        throw noFiles();
    }

    @Override
    public String metadataFileLocation(String fileName) {
        throw noFiles();
    }

    @Override
    public LocationProvider locationProvider() {
        throw noFiles();
    }

    private static UnsupportedOperationException noFiles() {
        return new UnsupportedOperationException("A draft has no files");
    }
}

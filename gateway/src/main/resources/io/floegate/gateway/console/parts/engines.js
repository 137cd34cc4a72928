/** @type {Record<string, (uri: string, catalog: string) => string>} the settings of docs/engines.md */
export const ENGINES = {
  PyIceberg: (uri, catalog) =>
    `from pyiceberg.catalog import load_catalog
catalog = load_catalog("${catalog}", uri="${uri}", warehouse="${catalog}", credential="CLIENT_ID:SECRET")`,
  Spark: (uri, catalog) =>
    `spark.sql.catalog.${catalog}=org.apache.iceberg.spark.SparkCatalog
spark.sql.catalog.${catalog}.type=rest
spark.sql.catalog.${catalog}.uri=${uri}
spark.sql.catalog.${catalog}.warehouse=${catalog}
spark.sql.catalog.${catalog}.credential=CLIENT_ID:SECRET`,
  Trino: (uri, catalog) =>
    `connector.name=iceberg
iceberg.catalog.type=rest
iceberg.rest-catalog.uri=${uri}
iceberg.rest-catalog.warehouse=${catalog}
iceberg.rest-catalog.security=OAUTH2
iceberg.rest-catalog.oauth2.credential=CLIENT_ID:SECRET
# Add the settings of the file system, such as fs.native-s3.enabled and s3.endpoint.`,
  Flink: (uri, catalog) =>
    `CREATE CATALOG \`${catalog}\` WITH (
  'type' = 'iceberg',
  'catalog-type' = 'rest',
  'uri' = '${uri}',
  'warehouse' = '${catalog}',
  'credential' = 'CLIENT_ID:SECRET'
);`,
  "Kafka Connect": (uri, catalog) =>
    `connector.class=org.apache.iceberg.connect.IcebergSinkConnector
iceberg.catalog.type=rest
iceberg.catalog.uri=${uri}
iceberg.catalog.warehouse=${catalog}
iceberg.catalog.credential=CLIENT_ID:SECRET
# Add name, topics and iceberg.tables.`,
};

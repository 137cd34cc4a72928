package io.floegate.eventlog.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AssetTest {
    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
        KAFKA://Broker:9092/Users/ kafka://broker:9092/Users
        kafka://a:9092,b:9092/users@v2 kafka://a:9092,b:9092/users@v2
        kafka://[::1]:9092/users@v2 kafka://[::1]:9092/users@v2
        s3a://lake/raw/ann@example.com s3://lake/raw/ann@example.com
        abfss://box@account.example/raw abfss://box@account.example/raw
        file:/tmp/raw file:///tmp/raw
        urn:Sales urn://sales
        postgres://ann:MARKER@db:5432/crm postgres://db:5432/crm
        postgres://ann:MARKER;x@db/crm postgres://db/crm
        postgres://ann:MARKER?x@db/crm postgres://db/crm
        postgres://ann:x@y/MARKER@db/crm postgres://db/crm
        postgres://db:5432/crm?password=x@MARKER postgres://db:5432/crm
        jdbc:postgresql://ann:MARKER@db/crm postgresql://db/crm
        jdbc:oracle:thin:ann/MARKER@db:1521/crm oracle://db:1521/crm
        jdbc:sqlserver://db:1433;password=x:y@MARKER sqlserver://db:1433
        teradata://db/crm/PASSWORD=MARKER teradata://db/crm
        https://MARKER@files.example/raw#MARKER https://files.example/raw
        """)
    void anOutsideDatasetHasOneSpellingThatHoldsNoSecret(String written, String kept) {
        assertThat(Asset.outside(written).dataset()).isEqualTo(kept);
        assertThat(Asset.outside(kept).dataset()).isEqualTo(kept);
    }
}

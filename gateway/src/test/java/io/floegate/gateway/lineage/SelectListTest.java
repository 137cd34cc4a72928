package io.floegate.gateway.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectListTest {
    private static final List<String> COLUMNS = List.of("a", "b");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE x.y USING iceberg AS SELECT region, count(*) AS b FROM t GROUP BY region",
                "/* model */ create or replace table y partitioned by (a) as (\nselect concat(p, ','), -- union\n COUNT( 1 ) from t)",
                "INSERT INTO `x`.y SELECT extract(year FROM day), 'select, from' AS `the b` FROM t",
                "INSERT OVERWRITE TABLE y SELECT id, current_date() FROM t"
            })
    void aCountOrAConstantIsFoundByItsPosition(String sql) {
        assertThat(SelectList.sourceless(sql, COLUMNS)).containsExactly("b");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE y AS SELECT id, (SELECT max(email) FROM t) AS b FROM t",
                "CREATE TABLE y AS SELECT id, count(*) FROM t UNION ALL TABLE v",
                "CREATE TABLE y AS SELECT id, count(*) || last FROM v",
                "CREATE TABLE y AS SELECT id, 'a' || last || 'b' FROM v",
                "CREATE TABLE y AS SELECT id, \"last\" FROM v",
                "CREATE TABLE y AS SELECT id, 1st FROM v",
                "CREATE TABLE y AS SELECT 'it\\'s, 1 from', last FROM v",
                "CREATE TABLE y AS SELECT id /* /* */, 1 from */, last FROM v",
                "CREATE TABLE y AS SELECT count(*), v.*, 1 FROM v",
                "INSERT INTO y (b, a) SELECT last, count(*) FROM v",
                "INSERT INTO y BY NAME SELECT last AS b, count(*) AS a FROM v",
                "SELECT id, count(*) FROM t",
                ""
            })
    void anythingElseSaysNothing(String sql) {
        assertThat(SelectList.sourceless(sql, COLUMNS)).isEmpty();
    }
}

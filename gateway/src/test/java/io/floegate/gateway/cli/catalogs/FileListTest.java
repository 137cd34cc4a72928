package io.floegate.gateway.cli.catalogs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileListTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3://b/t/a\ns3://b/t/x=1,2 é/c",
                "\uFEFFs3a://b/t/a \r\n\r\n  s3n://b/t/x=1,2 é/c\r\ns3://b/t/a\r\n",
                "+----+\n|orphan_file_location|\n+----+\n|s3://b/t/a    |\n|s3://b/t/x=1,2 é/c|\n+----+\n\n",
                "+----+\n|  orphan_file_location  |\n+----+\n| s3://b/t/a  |\n| s3://b/t/x=1,2 é/c |\n+----+\n2 rows selected (1.2 seconds)",
                "orphan_file_location\ns3://b/t/a\n\"s3://b/t/x=1,2 é/c\"\nTime taken: 3.1 seconds, Fetched 2 row(s)",
                ",orphan_file_location\n0,s3://b/t/a\n1,\"s3://b/t/x=1,2 é/c\"\n,\n",
                "sep=;\n\"orphan_file_location\";size\ns3://b/t/a;1\ns3://b/t/x=1,2 é/c;2",
                "size\tORPHAN_FILE_LOCATION\n1\ts3://b/t/a\nsize\tORPHAN_FILE_LOCATION\n2\ts3://b/t/x=1,2 é/c\t"
            })
    void everyWayOfSavingAListGivesTheSameFiles(String text) throws IOException {
        assertThat(read(text, UTF_8)).containsExactly("s3://b/t/a", "s3://b/t/x=1,2 é/c");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3://b/t/data/000...",
                "data/a.parquet",
                "/t/a",
                "s3://b",
                "s3://b/t/",
                "s3://b/t/../u/a",
                "s3://b/t/a\t12",
                "s3://b/t/a,s3://b/t/c",
                "\"s3://b/t/a",
                "only showing top 20 rows",
                "s3://key:MARKER@b/t/a"
            })
    void aLineInDoubtIsNamedAndNotQuoted(String line) {
        assertThatThrownBy(() -> read("s3://b/t/a\n\n" + line, UTF_8))
                .hasMessageContaining("list.txt, line 3: ")
                .hasMessageNotContaining("MARKER");
    }

    @Test
    void aPathThatSparkCutShortSaysHowToPrintItWhole() {
        assertThatThrownBy(() -> read("+--+\n|orphan_file_location|\n+--+\n|s3://lake/sales/o...|", UTF_8))
                .hasMessageContainingAll("line 4", "truncate=False");
    }

    @Test
    void utf16IsKnownByItsMarkAndOtherEncodingsAreRefused() throws IOException {
        assertThat(read("\uFEFFs3://b/é\r\n", UTF_16LE)).containsExactly("s3://b/é");
        assertThatThrownBy(() -> read("s3://b/é", ISO_8859_1)).hasMessageContaining("line 1: this is not UTF-8");
    }

    private List<String> read(String text, Charset charset) throws IOException {
        return FileList.read(Files.writeString(dir.resolve("list.txt"), text, charset));
    }
}

package io.floegate.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SprintfTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            %d               | [1800000000000] | 1800000000000
            %02d:%03d %x     | [7, -5, 255]    | 07:-05 ff
            %s, %v and %q    | ["$1", 2, "é"]  | $1, 2 and "é"
            %.1f%% of %-3s.  | [12.34, "a"]    | 12.3% of a  .
            %s               | []              | %!s(MISSING)
            """)
    void verbsMeanWhatTheyDoInRego(String format, String values, String expected) throws IOException {
        assertThat(Sprintf.format(format, new ObjectMapper().readTree(values))).isEqualTo(expected);
    }
}

package mcpdb.engine.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.sql.SQLException;
import mcpdb.domain.rows.RowCursor;
import mcpdb.engine.sql.UncheckedSqlException;
import mcpdb.testing.Calls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TabSeparatedTest {
  private static final String ERROR =
      "Code: 241. DB::Exception: Memory limit exceeded. (MEMORY_LIMIT_EXCEEDED) (version 24.3.1.1)\n";

  private static int count(String body) throws SQLException {
    try {
      RowCursor rows =
          new TabSeparated(new ByteArrayInputStream(body.getBytes(UTF_8)), false, Calls.started());
      int count = 0;
      while (rows.next() != null) {
        count++;
      }
      return count;
    } catch (UncheckedSqlException e) {
      throw e.failure();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "half a row", "__exception__\r\n"})
  void anOlderServersErrorAfterItsRowsIsNotTakenForARow(String before) {
    assertThatThrownBy(() -> count("s\nString\n" + "value\n".repeat(200_000) + before + ERROR))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(241));
  }

  @Test
  void aStoredErrorMessageIsARow() throws SQLException {
    assertThat(count("exception\nString\n" + ERROR)).isEqualTo(1);
  }

  @Test
  void aResponseThatEndsInsideARowIsABrokenLink() {
    assertThatThrownBy(() -> count("n\nInt32\n12\n1"))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).startsWith("08"));
  }
}

package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MysqlBodiesTest {
  private static void check(String body) {
    MysqlBodies.check(MysqlSyntax.SYNTAX.tokens(body));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(a int, b decimal(5, 2)) begin set a = 1, B := least(a, c); end",
        "(in a int, out b int, inout c int) begin set a = 1, b = 2, c = 3; end",
        "() begin declare a, `b` int; set b = 1, a = 2, @c = 3; end",
        "(a set('x', 'y')) returns char(1) character set utf8mb4 return cast(a as char character set latin1)",
        "() begin signal sqlstate '45000' set message_text = 'x', mysql_errno = 1; end",
        "() begin declare a, b int; set a = 1; select x, y into a, b from t; end"
      })
  void aRoutineMaySetItsOwnVariables(String body) {
    assertThatCode(() -> check(body)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          () begin set sql_mode = ''; end | SET sql_mode changes a setting
          (a int) begin set a = 1, @@global.max_connections = 1; end | SET @@global
          (global int) begin set global max_connections = 1; end | SET global
          (a int) begin select f(b, autocommit); set autocommit = 1; end | SET autocommit
          () begin signal sqlstate '01000'; set autocommit = 1; end | SET autocommit
          () begin if r.signal then set autocommit = 1; end if; end | SET autocommit
          () begin select 1 into outfile 'f'; end | writes a file
          () begin select 1 into dumpfile 'f'; end | writes a file
          () return next value for s | changes a sequence
          """)
  void settingsFilesAndSequencesAreEffects(String body, String expected) {
    assertThatThrownBy(() -> check(body)).hasMessageContaining(expected);
  }
}

package mcpdb.validation.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import mcpdb.engine.postgres.PostgresSyntax;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadOnlyQueryValidatorTest {
  private final ReadOnlyQueryValidator validator =
      new ReadOnlyQueryValidator(PostgresSyntax.SYNTAX, Set.of());

  @Test
  void eachLimitIsNamedWhenItIsPassed() {
    assertThatThrownBy(() -> validator.validate("select '" + "x".repeat(2_000_000) + "'"))
        .hasMessageContaining("limit is 2000000");
    assertThatThrownBy(() -> validator.validate("select 1;".repeat(101)))
        .hasMessageContaining("limit is 100");
    assertThatThrownBy(
            () -> validator.validate("select " + "(".repeat(251) + "1" + ")".repeat(251)))
        .hasMessageContaining("250 deep");
    assertThat(
            validator.validate(
                "select " + "(".repeat(250) + "1" + ")".repeat(250) + ";select 1".repeat(99)))
        .hasSize(100);
  }

  @Test
  void anotherClientsWayToAskForTheSchemaLeadsToTheTools() {
    for (String sql : List.of("describe t", "DESC t", ".tables")) {
      assertThatThrownBy(() -> validator.validate(sql))
          .hasMessageContaining("describe_table")
          .hasMessageNotContaining("not a read");
    }
  }

  @Test
  void textThatIsHardOnAParserStillGetsAVerdict() {
    for (String sql :
        List.of(
            "select " + "case when a then ".repeat(900) + "1" + " end".repeat(900),
            "select 1" + " + 1".repeat(4000),
            "select " + "array[".repeat(2000) + "]".repeat(2000),
            "select 1 from t" + ", a.b.c.d".repeat(100_000),
            "select " + "a.".repeat(300_000) + "b")) {
      assertThat(validator.validate(sql)).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delete from t",
        "with x as (update t set v = 0 returning 1) select * from x",
        "select * into t2 from t",
        "select * from t for update",
        "explain analyze insert into t values (1)"
      })
  void theParserVetoesWritesByItself(String sql) {
    assertThatThrownBy(() -> new ParserVeto().review(PostgresSyntax.SYNTAX.tokens(sql)))
        .hasMessageContaining("writes or locks");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "select * from t order by v|true", "select 1 union select 2 order by 1|true",
            "with x as (select 1 limit 1) select * from x order by 1|true",
        "select * from t|false", "select * from t order by v limit 5|false",
            "select * from t order by v offset 5|false",
        "select * from t order by v fetch first 2 rows only|false",
            "select * from (select * from t order by v) x|false",
            "explain select * from t order by v|false"
      })
  void aLimitIsAddedOnlyWhereItCannotChangeTheMeaning(String sql, boolean safe) {
    assertThat(validator.validate(sql).get(0).sortsWithoutLimit()).isEqualTo(safe);
  }
}

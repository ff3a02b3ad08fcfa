package mcpdb.validation.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.postgres.PostgresSyntax;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannedTextTest {
  private static final Map<String, SqlSyntax> DIALECTS =
      Map.of(
          "pg",
          PostgresSyntax.SYNTAX,
          "my",
          new SqlSyntax(Lexical.BACKTICK_NAMES, Lexical.AT_VARIABLES),
          "lite",
          new SqlSyntax(Lexical.PARAMETERS),
          "ms",
          new SqlSyntax(Lexical.AT_VARIABLES, Lexical.BRACKET_NAMES).variables());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "pg|update t set a = 1 where b = 2 returning *;|SELECT * FROM t where b = 2",
        "pg|update only s.t as x set a = b is distinct from c from u where u.id = x.id|SELECT * FROM only s.t as x, u where u.id = x.id",
        "pg|update t set a = 1 from t t2 where t2.id = t.up|SELECT * FROM t, t t2 where t2.id = t.up",
        "pg|update t set a = (select max(b) from u where u.t = t.id), (c, d) = (select 1, 2)|SELECT *, (select max(b) from u where u.t = t.id), EXISTS (select 1, 2) FROM t",
        "pg|with o as (select 1 as id) delete from t using o where t.id = o.id|with o as (select 1 as id) SELECT * FROM t, o where t.id = o.id",
        "pg|delete from t where id in (select id from t limit 5 for update skip locked)|SELECT * FROM t where id in (select id from t limit 5 )",
        "pg|explain (generic_plan, costs off) select 1 from t for no key update of t nowait|select 1 from t",
        "pg|set jit = off; explain analyze delete from t|set jit = off; SELECT * FROM t",
        "my|update low_priority a join b on b.id = a.b set a.x = 1 where b.y = 2|SELECT * FROM a join b on b.id = a.b where b.y = 2",
        "my|delete a from t a join b using (id) where b.y = 2|SELECT * FROM t a join b using (id) where b.y = 2",
        "my|delete from a using a join b on b.id = a.b|SELECT * FROM a join b on b.id = a.b",
        "my|delete from t where a = 1 order by id limit 5|SELECT * FROM t where a = 1 order by id limit 5",
        "lite|update or ignore t set a = ? where b = :b returning a limit 3|SELECT * FROM t where b = :b limit 3",
        "ms|(@P1 int)UPDATE TOP (5) o SET a = 1 OUTPUT inserted.a FROM orders o WHERE b = @P1|DECLARE @P1 int;SELECT TOP (5) * FROM orders o WHERE b = @P1",
        "my|alter table d.t update a = 1 where b = 2|SELECT * FROM d.t where b = 2"
      })
  void aWriteBecomesTheReadThatFindsItsRows(String dialect, String statement, String read) {
    assertThat(
            EquivalentRead.of(statement, DIALECTS.get(dialect)).sql().strip().replaceAll(" +", " "))
        .isEqualTo(read);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update t set a = 1; delete from t",
        "with d as (delete from t returning *) delete from u",
        "delete from t where nextval('s') > 0",
        "alter table t drop column a",
        "insert into t values ($1)"
      })
  void whatIsLeftOfAWriteIsStillRefused(String statement) {
    String sql =
        Placeholders.in(
                EquivalentRead.of(statement, PostgresSyntax.SYNTAX).sql(), PostgresSyntax.SYNTAX)
            .sql();
    assertThatThrownBy(
            () -> new ReadOnlyQueryValidator(PostgresSyntax.SYNTAX, Set.of()).validate(sql))
        .isInstanceOfSatisfying(
            ToolException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.REFUSED));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "select '?', a::text, b[1:n], c %s from t where d ? 'k' and e = ? and f in (%s, %(x)s, :x, :x)|select '?', a::text, b[1:n], c %s from t where d ? 'k' and e = $1 and f in ($2, $3, $4, $4)",
        "select count($1) from t where a = $7 and d > date $2 - interval $3 day limit $4 offset $5|select count(1) from t where a = $1 and d > CAST($2 AS date) - interval '1' day limit 10 offset 0",
        "select sum(case when a = $1 then $2 else $3 end), extract($4 from d) from t where b between $5 - $6 and $7|select sum(case when a = $1 then 1 else 1 end), extract(year from d) from t where b between $2 and $3",
        "select date_trunc($1, d) from t where ($2 is null or a = $2) group by date_trunc($3, d)|select date_trunc($1, d) from t where ('1' is null or a = $2) group by date_trunc($1, d)"
      })
  void placeholdersAreNumberedAndThoseWithoutATypeBecomeConstants(
      String statement, String numbered) {
    assertThat(Placeholders.in(statement, PostgresSyntax.SYNTAX).sql()).isEqualTo(numbered);
  }

  @Test
  void eachStandInSuitsItsColumn() {
    Table table =
        new Table(
            TableName.of("t"),
            "table",
            1,
            "",
            List.of(
                Column.field("n", "int", ""),
                Column.field("d", "datetime", ""),
                Column.field("e", "enum('new','paid')", ""),
                Column.field("s", "varchar(9)", "")),
            List.of(),
            List.of(),
            Map.of(),
            Map.of());
    assertThat(
            Placeholders.in(
                    "SELECT COUNT ( * ) FROM t WHERE `t` . `n` IN (...) AND d BETWEEN ? AND ? AND ? = t.e AND s = ? LIMIT ?, ...",
                    DIALECTS.get("my"))
                .withStandIns(List.of(table)))
        .isEqualTo(
            "SELECT COUNT( * ) FROM t WHERE `t` . `n` IN (1) AND d BETWEEN '2000-01-01' AND '2000-01-01' AND 'new' = t.e AND s = '1' LIMIT 0, 10");
    assertThatThrownBy(
            () -> Placeholders.in("SELECT a FROM t WHERE a = ? AND ...", DIALECTS.get("my")))
        .hasMessageContaining("cut off");
  }
}

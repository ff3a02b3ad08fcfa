package mcpdb.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import mcpdb.contract.SyntaxContract;
import mcpdb.validation.sql.SqlSyntax;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresSyntaxTest implements SyntaxContract {
  @Override
  public String dialect() {
    return "postgresql";
  }

  @Override
  public SqlSyntax syntax() {
    return PostgresSyntax.SYNTAX;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id, delete, t.update, 1 as insert from t where delete = true",
        "select t.nextval, t.into from t",
        "select f(a := 1)",
        "select 1 as 销售额（元）",
        "select 1e5, 1.e-3, .5, 0x1F, 1_000",
        "explain (select 1) union (select 2)",
        "select 1 -- note\r\n, 2"
      })
  void readsThatResembleWritesPass(String sql) {
    assertThat(refusal(sql)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select E'a'\n'\\'; delete from t; --'",
        "select 1 --\rinto t2",
        "select 1into t2",
        "select u.pg_stat_reset_slru from current_user u",
        "with recursive r(n) as (select 1) cycle n set c using p delete from t",
        "explain (analyze) execute p",
        "(select 1) for key share",
        "select pg_catalog.\"nextval\" /* */ ('s')",
        "explain analyze verbose declare c cursor for select 1"
      })
  void hiddenWritesAreRefused(String sql) {
    assertThat(refusal(sql).orElse("passed")).startsWith("Refused");
  }
}

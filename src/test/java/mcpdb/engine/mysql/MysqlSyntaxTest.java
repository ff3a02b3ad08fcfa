package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import mcpdb.contract.SyntaxContract;
import mcpdb.validation.sql.ReadOnlyQueryValidator;
import mcpdb.validation.sql.SqlSyntax;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MysqlSyntaxTest implements SyntaxContract {
  @Override
  public String dialect() {
    return "mysql";
  }

  @Override
  public SqlSyntax syntax() {
    return MysqlSyntax.SYNTAX;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select t.2fa, 2020_sales.1q from shop.2020_sales, t",
        "select \"it's; \\\" into\", 'a' \"b\"",
        "select /*+ JOIN_ORDER(a, b) NO_INDEX(a) */ * from a, b",
        "/*+ a comment here */ select count(*) /*+ SET_VAR, in a comment */ from t",
        "select * from t force index for order by (primary) order by id",
        "select * from t for system_time all",
        "analyze format=json select * from t",
        "explain analyze table t",
        "select previous value for s, lastval(s)",
        "show table status like 't%'",
        "show create procedure p",
        "show grants for current_user()",
        "desc shop.t 'i%'",
        "select j->>'$.a', @a, @@session.sql_mode, 1 as 销售额（元） from t"
      })
  void readsThatResembleWritesPass(String sql) {
    assertThat(refusal(sql)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "analyze table t",
        "analyze tables t",
        "analyze t",
        "analyze format=json delete from t",
        "analyze update t set v = 0",
        "set statement max_statement_time = 0 for select 1",
        "select next value for s",
        "select next /*+ */ value for s",
        "select nextval(s)",
        "select setval(s, 1)",
        "select * from t lock in share mode",
        "select * from t for /*+ */ share",
        "select /*+ set_var(sql_select_limit = 9999) */ 1",
        "select 1 from (select /*+ RESOURCE_GROUP(g) */ 1) x",
        "select `load_file` ('x')",
        "select 1_0(1)",
        "select \"\\\"\" into outfile 'x' -- \"",
        "explain format=json into @a select 1",
        "handler t open",
        "do sleep(1)",
        "load data local infile 'x' into table t"
      })
  void hiddenWritesAreRefused(String sql) {
    assertThat(refusal(sql).orElse("passed")).startsWith("Refused");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select count (1)",
        "select `count`(1)",
        "select count/**/(1)",
        "select d.count(1)",
        "select d.1e1(1)"
      })
  void aSpellingThatReachesAStoredFunctionOfABuiltInsNameGoesToTheCatalog(String sql) {
    assertThat(new ReadOnlyQueryValidator(syntax(), Set.of()).validate(sql).get(0).mentions())
        .hasSize(1);
  }
}

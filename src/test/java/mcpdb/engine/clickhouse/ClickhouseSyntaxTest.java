package mcpdb.engine.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import mcpdb.contract.SyntaxContract;
import mcpdb.validation.sql.ReadOnlyQueryValidator;
import mcpdb.validation.sql.SqlSyntax;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClickhouseSyntaxTest implements SyntaxContract {
  @Override
  public String dialect() {
    return "clickhouse";
  }

  @Override
  public SqlSyntax syntax() {
    return ClickhouseSyntax.SYNTAX;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 1 # file('x')\n, 2 // file('x')\n, 3 /* /* */ file('x') */, $a$ file('x') $a$, '\\' file('",
        "select extract(year from toDate(d)), trim(both ' ' from lower(s)), substring(s from length(s)) from t",
        "select a is not distinct from abs(b) from t order by d with fill from toDate('2024-01-01') to today()",
        "select * from t left array join splitByChar(',', s) as a, range(3) as b",
        "select * from t join u on has([1, abs(a)], b) group by a, lower(b) order by a, abs(b)",
        "select * from (select a, abs(b) from t), numbers(3), daily(day = today())",
        "select url, file, cluster, arrayMap(url -> 1, urls), arrayStringConcat(file, ',') from t",
        "select t.1.1, 1 as 30d, a ? b : c from t",
        "select name, settings from system.settings where name = 'x'",
        "select Settings['a'] from system.query_log settings final, join_algorithm = 'hash', optimize_read_in_order = 0",
        "show changed settings ilike '%x%'",
        "from t select id",
        "with now() - 60 as from, now() as to select icebergBucket(5, id) from t where d >= from and (d < to)",
        "describe table numbers(1)",
        "explain query tree run_passes = 1, dump_ast = 1 select 1"
      })
  void readsThatResembleSomethingElsePass(String sql) {
    assertThat(refusal(sql)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select file('x')",
        "select `file`('x')",
        "select `fil\\x65`('x')",
        "select * apply file from t",
        "select * apply(file) from t",
        "select arrayMap(file, ['x'])",
        "select ‘'’, file('x') -- '",
        "select 1$$'$$, file('x') -- '",
        "select 1e--1, file('x')",
        "select * from view(select * from file('x'))",
        "select * from newSource('x')",
        "select * from (newSource('x'))",
        "select * from t join u on a = b, newSource('x')",
        "select * from t as array join newSource('x') using a",
        "select extract(year from (select d from newSource('x')))",
        "describe table newSource('x')",
        "select 1 parallel with drop table t",
        "explain ast drop table t",
        "select 1 settings dialect = 'prql'",
        "select 1 settings max_threads = 0",
        "select 1 settings final = 1, max_memory_usage = 0",
        "select * from (select 1 settings `max_rows_to_read` = 0)",
        "select 1 format TSV settings allow_introspection_functions",
        "select 1 settings log_comment = disk(type = local)",
        "set role none",
        "use system"
      })
  void whatReachesBeyondTheDataIsRefused(String sql) {
    assertThat(refusal(sql).orElse("passed")).startsWith("Refused");
  }

  @Test
  void theOperatorCanAllowATableFunction() {
    Set<String> allowed = Set.of("clusterallreplicas");
    assertThat(
            new ReadOnlyQueryValidator(ClickhouseSyntax.allowing(allowed), allowed)
                .validate("select * from clusterAllReplicas(default, system.one)"))
        .hasSize(1);
  }
}

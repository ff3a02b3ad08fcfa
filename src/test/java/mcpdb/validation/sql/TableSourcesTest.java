package mcpdb.validation.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SortedSet;
import java.util.function.Function;
import mcpdb.engine.postgres.PostgresSyntax;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableSourcesTest {
  private static String sources(String sql, Function<List<Token>, SortedSet<Integer>> finder) {
    List<Token> tokens = PostgresSyntax.SYNTAX.tokens(sql);
    return finder.apply(tokens).stream()
        .map(index -> tokens.get(index).text())
        .collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select x, y from a, b c, s.d as e where x in (y, z) | a b s
          select 1 from a join b on a.x in (p, q) left join c using (x, y), d | a b c d
          select 1 from ((a cross join b), c), d | a b c d
          select 1 from (select x, y from a) q, (with w as (select 1 from b) select 1) r, c | a b c
          select 1 from a straight_join b cross apply c outer apply d | a b c d
          select 1 from { oj a left join b on true }, c | oj a b c
          select 1 from a use index for order by (i), b | a b
          select 1 from a group by x, y order by x, y | a
          select 1 from a limit 1 by x, y | a
          select 1 from a union all select x, y from b; fetch x, y | a b
          select (select 1 from a), x from b where exists (select 1 from c) | a b c
          select extract(year from x), trim(both from y), substring(z from (select 1 from a)) | a
          select x is distinct from y, x is not distinct from z from a | a
          select 1 from a join b on x = array[p, q], c | a b c
          """)
  void everySourceIsFoundAndNoColumn(String sql, String expected) {
    assertThat(sources(sql, TableSources::in)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select 1 from a by, b | a b
          select 1 from a join b on by = 1, c | a b c
          select 1 from a array join b | a b
          select 1 from a as where, s.select, b | a s b
          select 1 from a except, b | a b
          select 1 from only x, lateral | only x lateral
          select 1 from .a | a
          select k.is distinct from a k | a
          select k.with fill from a k | a
          """)
  void aNameThatLooksLikeAKeywordHidesNoSource(String sql, String expected) {
    assertThat(sources(sql, TableSources::in)).isEqualTo(expected);
  }

  @Test
  void anArrayJoinListsValuesOnlyWhereTheDialectHasOne() {
    assertThat(
            sources("select 1 from a array join f(x), y join b", TableSources::outsideArrayJoins))
        .isEqualTo("a b");
    assertThat(sources("select 1 from s.array join f(x)", TableSources::outsideArrayJoins))
        .isEqualTo("s f");
  }
}

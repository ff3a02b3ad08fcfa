package mcpdb.validation.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import mcpdb.domain.catalog.JoinUse;
import mcpdb.engine.postgres.PostgresDatabase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinConditionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "select 1 from a x join s.b as y on x.k = y.id and y.t = x.t | a[k, t] s.b[id, t]",
        "select 1 from (a join b on ((a.k::text = b.id::text))) | a[k] b[id]",
        "select 1 from only a x join b on x.k = b.id | b[id] a[k]",
        "select extract(year from x.b) from a x join b on x.k = b.id | b[id] a[k]",
        "select 1 from (select 1 from c where true) s, a, b where a.k = b.id | a[k] b[id]",
        "select 1 from a, b where s.a.k = s.b.id | a[k] b[id]",
        "select 1 from a join b using (k, t) | a[k, t] b[k, t]",
        "select 1 from a join b on a.k = b.id + 1 | ''",
        "select 1 from a join (select 1 id) b on a.k = b.id | ''",
        "select 1 from a x join b y on x.k = y.id union select 1 from c x | ''"
      })
  void onlyPlainEqualitiesBetweenTablesAreJoins(String sql, String joins) {
    assertThat(
            JoinConditions.of(
                    PostgresDatabase.INSTANCE.syntax().tokens(sql), JoinUse.Kind.VIEW, "", 1)
                .stream()
                .map(
                    use ->
                        use.left().table()
                            + use.left().columns().toString()
                            + " "
                            + use.right().table()
                            + use.right().columns())
                .collect(joining()))
        .isEqualTo(joins);
  }
}

package mcpdb.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConstantQueriesTest {
  @Test
  void aConstantQueryTakesThePlaceOfItsExecute() {
    assertThat(
            ConstantQueries.inlined(
                "execute 'select ''a'' -- b' into x; execute $q$select $1$q$ using y;"))
        .isEqualTo(";select 'a' -- b\n; into x; ;select $1\n; using y;");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "execute 'select ' || x;",
        "execute 'select 1'\n'; delete from t';",
        "execute format('select %s', x);",
        "execute e'select 1\\073 notify c';",
        "execute 'select /*'; notify c; execute '*/';",
        "execute 'select 1 into t';",
        "execute 'savepoint s';",
        "execute q;"
      })
  void anyOtherExecuteStays(String body) {
    assertThat(ConstantQueries.inlined(body)).isEqualTo(body);
  }
}

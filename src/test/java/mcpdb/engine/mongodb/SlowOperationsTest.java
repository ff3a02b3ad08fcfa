package mcpdb.engine.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.mask.Masks;
import mcpdb.json.JsonTrees;
import org.junit.jupiter.api.Test;

class SlowOperationsTest {
  private static Operation logged(String json) {
    return new Operation(JsonTrees.parse(json.replace('\'', '"')), Masks.DEFAULT);
  }

  @Test
  void aBatchIsListedOnlyWhereNoWriteWithItsFilterAccountsForIt() {
    Operation write =
        logged(
            "{'type':'remove','ns':'s.orders','command':{'q':{'a':1}},'durationMillis':126,'ts':{'$date':'2026-01-01T00:00:00.000Z'}}");
    Operation batch =
        logged(
            "{'ns':'s.$cmd','command':{'delete':'orders'},'durationMillis':133,'ts':{'$date':'2026-01-01T00:00:00.004Z'}}");
    Operation later =
        logged(
            "{'ns':'s.$cmd','command':{'delete':'orders'},'durationMillis':140,'ts':{'$date':'2026-01-01T00:00:09.000Z'}}");
    assertThat(
            new SlowOperations(List.of(write, batch, later), 0)
                .observe(Instant.parse("2026-01-01T00:01:00Z"), 0)
                .items())
        .filteredOn(StatementLoad.class::isInstance)
        .extracting(item -> ((StatementLoad) item).totalMillis())
        .containsExactly(140.0, 126.0);
  }
}

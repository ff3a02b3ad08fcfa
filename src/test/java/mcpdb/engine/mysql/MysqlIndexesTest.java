package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.plan.NewIndex;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MysqlIndexesTest {
  @ParameterizedTest
  @CsvSource({"text,false", "varchar(2000),false", "varchar(200),true", "int,true"})
  void aColumnThatIsIndexedByItsStartGivesNoOrder(String type, boolean ordered) {
    Table table =
        new Table(
            TableName.of("users"),
            "table",
            9000,
            "",
            List.of(Column.field("bio", type, "")),
            List.of(),
            List.of(),
            Map.of(),
            Map.of());
    assertThat(
            MysqlIndexes.holdsWholeValues(new NewIndex(table, List.of(NewIndex.Key.of("bio")), 0)))
        .isEqualTo(ordered);
  }
}

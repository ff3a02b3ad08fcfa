package mcpdb.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnTypesTest {
  private static Catalog with(String type) {
    return Catalog.of(
        List.of(
            new Table(
                new TableName("", "t"),
                "table",
                -1,
                "",
                List.of(new Column("c", type, true, "", "", "", List.of())),
                List.of(),
                List.of(),
                Map.of(),
                Map.of())),
        List.of());
  }

  @ParameterizedTest
  @CsvSource({
    "int(11),int,0",
    "bigint(20) unsigned,bigint unsigned,0",
    "int(11),bigint,1",
    "tinyint(1),tinyint,1",
    "int(5) unsigned zerofill,int(6) unsigned zerofill,1",
    "varchar(10),varchar(11),1"
  })
  void anIntegersDisplayWidthIsNoDifference(String a, String b, int differences) {
    assertThat(
            SchemaComparison.of(with(a), with(b), "", SchemaComparison.Depth.EVERYTHING, () -> {})
                .differences())
        .hasSize(differences);
  }

  @Test
  void aProfileGivesNoRangeWhereTheOrderOfTheTextWouldMislead() {
    ColumnProfile profile = new ColumnProfile("money");
    profile.add(new SampledValue("$99.00", "", null), 1);
    profile.add(new SampledValue("$100.00", "", null), 2);
    assertThat(profile.summary(2)).containsExactly("0%", "2", "", "", "");
  }
}

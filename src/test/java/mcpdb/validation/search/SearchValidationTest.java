package mcpdb.validation.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import mcpdb.json.JsonSlice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SearchValidationTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "people",
        "logs-2024.03.*,-logs-2024.03.01",
        ".kibana",
        "用户",
        "eu:logs-*",
        "a+b%",
        "<logs-{now/d}>",
        "<logs-{now/d-1d{yyyy.MM.dd|+12:00}}>"
      })
  void namesPatternsAndDateMathPass(String index) {
    assertThat(IndexNames.check(index)).isEqualTo(index);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ".",
        "..",
        "_bulk",
        "a,_scripts",
        "a/_doc",
        "a\\b",
        "a?scroll=1m",
        "a#",
        "a b",
        "a\nb",
        "a,",
        "<a/_doc>",
        "<_a>"
      })
  void whatCouldBeAPathOrAnApiIsRefused(String index) {
    assertThatThrownBy(() -> IndexNames.check(index)).hasMessageContaining("is not an index name");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"scroll\":\"1m\"}|search_after",
        "{\"p\\u0069t\":{}}|search_after",
        "{\"qeury\":{}}|Closest: query",
        "{\"search_pipeline\":{}}|not allowed",
        "{\"size\":1,\"size\":2}|twice",
        "{}{}|not valid JSON",
        "[]|JSON object",
        "{\"size\":-1}|whole number"
      })
  void aRefusalSaysWhatToDoInstead(String body, String advice) {
    assertThatThrownBy(() -> SearchBody.check(body).count("size", 0)).hasMessageContaining(advice);
  }

  @Test
  void aBodyIsSentWithItsOwnNumbersAndCannotLiftTheTimeLimit() {
    SearchBody body =
        SearchBody.check(
            " { \"timeout\" : \"9h\", \"min_score\" : 1.10 , \"search_after\" : [ -0.0, 1e3, 9007199254740993, \"é\", null ] } ");
    assertThat(JsonSlice.object(body.members()))
        .isEqualTo(
            "{\"timeout\":\"9h\",\"min_score\":1.10,\"search_after\":[-0.0,1e3,9007199254740993,\"é\",null]}");
    assertThat(body.timeoutMillis(30_000)).isEqualTo(30_000);
  }
}

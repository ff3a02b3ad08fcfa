package mcpdb.engine.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.contract.Contract;
import mcpdb.testing.Request;
import mcpdb.testing.Waves;
import org.junit.jupiter.api.Test;

/** What calls cost: the requests that wait for one another, and the heap. */
interface RoundTripsContract extends Contract {
  @Override
  SearchDatabase database();

  @Test
  default void requestsThatDoNotDependOnOneAnotherGoSideBySide() throws IOException {
    try (Waves waves =
        new Waves(database().url(), Pattern.compile("^(GET|POST) /(?! )").asPredicate())) {
      assertThat(waves.call(SearchDatabase.search("exact", ""), 1, 1).ok())
          .contains("9007199254740993");
      assertThat(waves.call(Request.of("search_schema", "text", "city"), 3).ok())
          .contains("address.city");
      assertThat(waves.call(database().smallRead(), 1).ok()).contains("Ada");
      assertThat(waves.call(Request.of("describe_table", "tables", "people"), 3).ok())
          .contains("address.city", "1 shard");
      assertThat(
              waves
                  .call(
                      SearchDatabase.search(
                          "people", "{\"query\":{\"term\":{\"adress.city\":\"London\"}}}"),
                      1,
                      1)
                  .ok())
          .contains("is not mapped", "address.city");
      assertThat(
              waves
                  .call(
                      Request.of(
                          "explain_query",
                          "table",
                          "people",
                          "query",
                          "{\"query\":{\"term\":{\"age\":36}}}"),
                      2,
                      3)
                  .ok())
          .contains("age");
      assertThat(waves.call(Request.of("sample_table", "table", "people"), 2, 1).ok())
          .contains("Ada");
    }
  }

  @Test
  default void manyHugeResponsesAtOnceAreAllAnswered() {
    List<Long> calls =
        Stream.generate(() -> client().send(database().hugeReads().get(0))).limit(8).toList();
    assertThat(calls)
        .allSatisfy(
            id -> assertThat(client().answer(id).ok()).containsPattern("…\\[\\+\\d+ chars]"));
  }
}

package mcpdb.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Texts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaSearchTest {
  private static Table table(String name, String comment, String... columns) {
    return new Table(
        TableName.of(name),
        "table",
        -1,
        comment,
        Arrays.stream(columns)
            .map(column -> (column + ":").split(":", -1))
            .map(parts -> new Column(parts[0], "text", true, "", "", parts[1], List.of()))
            .toList(),
        List.of(),
        List.of(),
        Map.of(),
        Map.of());
  }

  @ParameterizedTest
  @CsvSource({
    "用户信息表,user_info",
    "用户,user_info",
    "查询用户的手机号,user_info.phone",
    "customer email,Customer.EmailAddress",
    "the categories,category",
    "order item,orderItems",
    "orders,orders",
    "ÜBERWEISUNG,payment",
    "refund reason,payment.rr",
    "user_info,user_info",
    "userinfo,user_info"
  })
  void theBestMatchComesFirst(String text, String expected) {
    List<Table> tables =
        List.of(
            table("user_login_log", "用户登录日志信息", "user_id"),
            table("user_info", "用户信息表", "phone:手机号", "email"),
            table("Customer", "", "CustomerId", "EmailAddress"),
            table("category", ""),
            table("orderItems", "", "order_id"),
            table("orders", ""),
            table("borders", ""),
            table("payment", "Überweisungen", "rr:why a refund was given, the reason"));
    SchemaSearch.Hit best =
        new SchemaSearch(text)
            .rank(Catalog.of(tables, List.of()), List.of(), 5, () -> {})
            .best()
            .get(0);
    assertThat(best.table() + Texts.part(".", best.column())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "net,net_price",
    "2FA,users.is2FAEnabled users.needs_2fa",
    "2fa,users.is2FAEnabled users.needs_2fa"
  })
  void aWordIsNotFoundAcrossTheMiddleOfOthers(String text, String expected) {
    Catalog catalog =
        Catalog.of(
            List.of(
                table("one_time_tokens", ""),
                table("favicon", ""),
                table("net_price", ""),
                table("users", "", "is2FAEnabled", "needs_2fa")),
            List.of());
    assertThat(new SchemaSearch(text).rank(catalog, List.of(), 5, () -> {}).best())
        .map(hit -> hit.table() + Texts.part(".", hit.column()))
        .containsExactlyInAnyOrder(expected.split(" ", -1));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50})
  void aWordThatTheBestHitsLackGetsHitsOfItsOwn(int copies) {
    List<Table> tables =
        Stream.concat(
                IntStream.range(0, copies)
                    .mapToObj(i -> table("customer_" + i, "", "home_country")),
                Stream.of(
                    table("borders", ""), table("sales_order_line", ""), table("sales_order", "")))
            .toList();
    SchemaSearch.Ranking ranking =
        new SchemaSearch("customer country order")
            .rank(Catalog.of(tables, List.of()), List.of(), 20, () -> {});
    assertThat(ranking.best())
        .map(hit -> hit.table() + Texts.part(".", hit.column()))
        .startsWith("customer_0.home_country")
        .containsSequence("sales_order", "sales_order_line")
        .doesNotContain("borders");
    assertThat(ranking.count()).isEqualTo(copies + 2);
  }

  @Test
  void aMapOfManyLikeFieldsIsDescribedInALine() {
    String[] fields =
        Stream.concat(
                Stream.of("message", "labels.team:who owns it"),
                IntStream.range(0, 990)
                    .boxed()
                    .flatMap(i -> Stream.of("labels.k" + i, "labels.k" + i + ".keyword")))
            .toArray(String[]::new);
    assertThat(new TableText(name -> name).describe(table("logs", "", fields), List.of()))
        .hasSize(5)
        .contains("  message text", "  labels.team text -- who owns it")
        .anyMatch(
            line ->
                line.startsWith("  labels.*.keyword text -- * is k0, k1")
                    && line.contains("978 more"));
  }
}

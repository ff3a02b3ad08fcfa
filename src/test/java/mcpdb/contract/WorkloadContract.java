package mcpdb.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Advised;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;

/** From the server's record of slow statements to an index, on the engines that keep one. */
public interface WorkloadContract extends AdviceContract {
  private String busyShop() {
    String url =
        database()
            .fresh(
                "create table buyer (id integer primary key, email varchar(40), region int)",
                "insert into buyer select n, concat('b', n, '@shop.example'), n % 500 from "
                    + database().series(20_000),
                "create table sale (id integer primary key, buyer_ref int, store int, total int)",
                "insert into sale select n, n % 1000, n % 300, n from " + database().series(20_000),
                "create table payroll (id integer primary key, pay int)",
                "insert into payroll select n, n from " + database().series(20_000),
                refreshStatistics("buyer"),
                refreshStatistics("sale"),
                refreshStatistics("payroll"));
    recordStatements(url);
    for (int round = 0; round < 3; round++) {
      database()
          .execute(
              url,
              "select count(*), sum(total) from sale where store = 17 and buyer_ref in (317, 617)",
              "update sale set total = total + 1 where buyer_ref = 4317",
              "select id from buyer where email = 'b4317@shop.example'",
              "select id from payroll where pay = 4317");
    }
    return url;
  }

  /** Makes the server forget this database's statements so far, and record those that follow. */
  void recordStatements(String url);

  @Test
  default void theIdsOfSlowStatementsLeadToTheirPlansAndToFewIndexes() {
    String url = busyShop();
    try (McpClient client = McpClient.on(url)) {
      String slow = client.call("diagnose", "topic", "slow_queries").ok().toLowerCase(Locale.ROOT);
      assertThat(client.call("explain_query", "query_id", Advised.id(slow, "update")).ok())
          .contains("sale (buyer_ref);", "the UPDATE was not sent");
      assertThat(client.call("explain_query", "query_id", Advised.id(slow, "sum")).ok())
          .containsPattern("sale \\((store, buyer_ref|buyer_ref, store)\\);");
      assertThat(client.call("explain_query", "query_id", "12345").error(ErrorKind.NOT_FOUND))
          .contains("slow_queries");
      client.call("explain_query").error(ErrorKind.INVALID_ARGUMENT);
      String reply = client.call("diagnose", "topic", "indexes").ok();
      List<String> advised = Advised.statements(reply);
      assertThat(advised.stream().map(statement -> statement.replaceFirst(".* ON ", "")))
          .as(reply)
          .containsExactlyInAnyOrder(
              "sale (buyer_ref, store);", "buyer (email);", "payroll (pay);");
      advised.forEach(statement -> database().execute(url, statement));
      assertThat(client.call("diagnose", "topic", "indexes").ok()).doesNotContain("missing index ");
    }
  }

  @Test
  default void othersStatementsShowNoValueUnderMasksAndNoHiddenTable() {
    String url = busyShop();
    try (McpClient open = McpClient.on(url);
        McpClient masked =
            McpClient.start(
                McpClient.Mode.IN_PROCESS,
                Map.of("DB_URL", url, "DB_MASK", "buyer.email", "DB_HIDE", "payroll"))) {
      String slow = open.call("diagnose", "topic", "slow_queries").ok().toLowerCase(Locale.ROOT);
      List<String> replies =
          Stream.of("update", "email", "from payroll")
              .map(
                  text ->
                      masked
                          .call(
                              "explain_query", "query_id", Advised.id(slow.replace("`", ""), text))
                          .text())
              .collect(Collectors.toList());
      replies.add(masked.call("diagnose", "topic", "indexes").ok());
      assertThat(replies.get(0)).contains("sale (buyer_ref);");
      assertThat(replies.get(3)).contains("sale (buyer_ref, store);");
      assertThat(replies)
          .allSatisfy(
              reply ->
                  assertThat(reply)
                      .doesNotContainPattern("\\bb?4317\\b")
                      .doesNotContain("payroll", "(pay)"));
    }
  }
}

package mcpdb.engine.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import mcpdb.contract.Contract;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Urls;

/** What the tests that Redis and Valkey share work with. */
interface RedisContract extends Contract {
  @Override
  RedisDatabase database();

  /** A command on database 10, which each test empties and fills for itself. */
  default Answer scratch(String line, Object... args) {
    return client().call(RedisDatabase.command(line, args).with("database", "10"));
  }

  /** Adds an account with these ACL rules, and returns its URL. */
  static String account(LocalServer server, String name, String rules) {
    Admin.once(
        server.url(),
        (Object[]) ("ACL SETUSER " + name + " on >reader-pw " + rules).split(" ", -1));
    return Urls.withLogin(server.url(), name, "reader-pw");
  }

  static McpClient inProcess(String url) {
    return McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url));
  }

  /** Follows the cursor to the end, and returns every item. */
  static List<Object> scanAll(Function<String, Answer> page) {
    List<Object> items = new ArrayList<>();
    String cursor = "0";
    do {
      Answer answer = page.apply(cursor);
      assertThat(answer.status()).doesNotContain("more rows exist", "shortened");
      answer.body().lines().map(Json::parse).forEach(items::add);
      cursor =
          answer.status().endsWith("scan complete")
              ? "0"
              : answer.status().replaceFirst(".*next cursor ", "");
    } while (!cursor.equals("0"));
    return items;
  }
}

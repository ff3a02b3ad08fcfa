package mcpdb.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.engine.mongodb.MongoTestDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.engine.redis.RedisDatabase;
import mcpdb.engine.search.SearchDatabase;
import mcpdb.json.Json;
import mcpdb.testing.Jar;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** The viewer inside a serving process, with the replies of real engines. */
class ViewerIT {
  private static final String TOKEN = "t0ken+for#te&sts";
  private static final String SCRIPT =
      "<script>document.title='run'</script><img src=x onerror=\"document.title='run'\">";
  @AutoClose private static Browser browser;
  private final int port = LocalServer.freePort();
  private final Map<String, String> settings =
      new HashMap<>(Map.of("DB_LOG_PORT", String.valueOf(port), "DB_LOG_TOKEN", TOKEN));
  @TempDir Path folder;

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
  }

  private String http(String requestLine, String host) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket
          .getOutputStream()
          .write(
              (requestLine + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private McpClient serve() {
    McpClient client = McpClient.start(McpClient.Mode.JAR, settings);
    Browser.eventually(() -> assertThat(client.stderr()).contains("Call log viewer: "));
    return client;
  }

  /** With the token pasted as it is. */
  private void visit() {
    browser.resize(1240, 1000);
    browser.driver.get(Viewer.home(port) + "?token=" + TOKEN);
  }

  private static String printedAddress(McpClient client) throws IOException {
    return client.stderr().replaceFirst("(?s).*Call log viewer: (\\S+).*", "$1");
  }

  @Test
  void callsArriveLiveAreFilteredAndShowLoggedTextAsText() throws IOException {
    try (McpClient client = serve()) {
      visit();
      browser.awaitTexts("#empty", "No calls yet. They appear here as they are answered.");
      client.call("search_schema", "text", "revenue").ok();
      browser.awaitTexts(".tool", "search_schema");
      client.query("delete from orders").error(ErrorKind.REFUSED);
      client
          .query(
              "select '"
                  + SCRIPT.replace("'", "''")
                  + "' as \"[x\", null as missing, 9007199254740993 as big")
          .ok();
      browser.awaitRows(3);
      browser.press("j" + Keys.ENTER);
      browser.awaitTexts("td", SCRIPT, "NULL", "9007199254740993");
      browser.awaitTexts("th", "[x", "missing", "big");
      assertThat(browser.driver.getTitle()).startsWith("Call log");
      assertThat(browser.driver.findElements(By.cssSelector("main img, main script"))).isEmpty();
      browser.click("[data-outcome=refused]");
      browser.awaitTexts(".gist", "delete from orders");
      browser.click("#clear");
      browser.awaitRows(3);
      browser.press("/MONTHLY_rev");
      browser.awaitTexts(".tool", "search_schema");
      browser.click("#clear");
      browser.awaitRows(3);
      browser.choose("tool", "run_query");
      browser.choose("connection", "demo/main (sample data)");
      browser.awaitTexts(".tool", "run_query", "run_query");
      assertThat(client.stderr()).doesNotContain(TOKEN);
    }
  }

  @Test
  void theRepliesOfEveryFamilyCanBeRead() throws IOException {
    Map<String, TestDatabase> engines =
        Map.of(
            "sql",
            PostgresDatabase.INSTANCE,
            "document",
            MongoTestDatabase.INSTANCE,
            "keyvalue",
            RedisDatabase.REDIS,
            "search",
            SearchDatabase.ES8);
    engines.forEach(
        (name, database) ->
            settings.put("DB_URL_" + name.toUpperCase(Locale.ROOT), database.url()));
    try (McpClient client = serve()) {
      visit();
      for (Map.Entry<String, TestDatabase> engine : engines.entrySet()) {
        Request read = engine.getValue().smallRead();
        String reply = client.call(read.with("connection", engine.getKey())).ok();
        browser.awaitFirst(".tool", read.tool());
        browser.click("summary");
        Browser.eventually(
            () -> assertThat(browser.texts("h2")).anyMatch(title -> title.startsWith("Sent")));
        if (engine.getKey().equals("keyvalue")) {
          assertThat(browser.texts("pre")).contains("HGET people name", reply);
        } else {
          assertThat(browser.texts("th")).contains("name");
          assertThat(browser.texts("td")).anyMatch(cell -> cell.startsWith("Ada"));
          assertThat(reply).endsWith(browser.texts(".status").get(0));
        }
        browser.photograph(engine.getKey());
        browser.press(Keys.ESCAPE);
        browser.awaitTexts("h2");
      }
    }
  }

  @Test
  void aWideReplyWithAChineseColumnScrollsSidewaysInANarrowWindow() throws IOException {
    try (McpClient client = serve()) {
      visit();
      browser.resize(800, 900);
      client
          .query(
              "select '"
                  + "这是一条很长的客户备注".repeat(2)
                  + "' as 备注, '"
                  + "很长".repeat(400)
                  + "' as 全文, "
                  + IntStream.range(0, 30)
                      .mapToObj(i -> "'value " + i + "' as column_" + i)
                      .collect(joining(", ")))
          .ok();
      browser.awaitRows(1);
      browser.click("summary");
      Browser.eventually(() -> assertThat(browser.texts("td")).hasSize(32));
      browser.click(".rows");
      browser.photograph("narrow");
      assertThat(browser.find("td div").getRect().getHeight()).isLessThan(25);
      assertThat(browser.find("tr + tr").getRect().getHeight()).isLessThan(100);
      assertThat(
              browser.number(
                  "arguments[0].scrollWidth / arguments[0].clientWidth", browser.find(".rows")))
          .isGreaterThan(2);
      assertThat(browser.number("document.documentElement.scrollWidth - innerWidth"))
          .isNotPositive();
      assertThat(browser.texts(".connection")).containsExactly("demo/main (sample data)");
      for (String whole : List.of("time", ".connection")) {
        assertThat(
                browser.number(
                    "arguments[0].scrollWidth - arguments[0].clientWidth", browser.find(whole)))
            .isZero();
      }
    }
  }

  @Test
  void aCopiedStatementRunsAsItIs() {
    try (McpClient client = serve()) {
      visit();
      client.call("describe_table", "tables", List.of("category")).ok();
      browser.open("category");
      Browser.eventually(
          () -> assertThat(browser.texts("pre")).anyMatch(text -> text.contains("'category'")));
      WebElement copy =
          (WebElement)
              browser.script(
                  "return [...document.querySelectorAll('pre')].find(e => e.textContent.includes(\"'category'\")).previousSibling.lastChild");
      browser.script(
          "const write = navigator.clipboard.writeText.bind(navigator.clipboard); navigator.clipboard.writeText = text => write(text).then(() => { window.copied = text; })");
      browser.click(copy);
      Browser.eventually(() -> assertThat(browser.script("return window.copied")).isNotNull());
      assertThat(client.query(Json.text(browser.script("return window.copied"))).body())
          .contains("category");
    }
  }

  @Test
  void afterARestartWithANewTokenThePageSaysWhatToDoAndRecovers() throws IOException {
    settings.remove("DB_LOG_TOKEN");
    settings.put("DB_LOG_DIR", folder.toString());
    try (McpClient client = serve()) {
      client.query("select 41 + 1").ok();
      browser.driver.get(printedAddress(client));
      browser.awaitTexts("#state", "live");
    }
    browser.awaitTexts("#state", "offline");
    browser.open("select 41 + 1");
    browser.awaitTexts(".status", "This call will be shown when the server answers again.");
    browser.photograph("offline");
    try (McpClient client = serve()) {
      browser.awaitTexts("#state", "locked");
      assertThat(browser.find("#unlock").getText()).contains("Call log viewer:", "DB_LOG_TOKEN");
      browser.photograph("locked");
      browser.find("#token").sendKeys(printedAddress(client) + Keys.ENTER);
      browser.awaitTexts("#state", "live");
      browser.awaitTexts("td", "42");
      browser.driver.navigate().refresh();
      browser.awaitTexts("td", "42");
    }
  }

  @Test
  void aServerThatFoundThePortBusyTakesItOverAndThePageCarriesOn() {
    McpClient first = serve();
    try (McpClient second = McpClient.start(McpClient.Mode.JAR, settings)) {
      try (first) {
        first.query("select 1").ok();
        visit();
        browser.awaitTexts(".gist", "select 1");
        second.query("select 2").ok();
        Browser.eventually(() -> assertThat(second.stderr()).contains("cannot use port " + port));
      }
      browser.awaitTexts(".gist", "select 2");
      browser.awaitTexts("#state", "live");
    }
  }

  @Test
  void itIsNotLiveWhileItMissesCalls() throws IOException {
    Path log = folder.resolve("log");
    settings.put("DB_LOG_DIR", log.toString());
    try (McpClient client = serve()) {
      client.query("select 1").ok();
      client.query("select 2").ok();
      visit();
      browser.awaitRows(2);
      for (File file : log.toFile().listFiles()) {
        Files.delete(file.toPath());
      }
      client.query("select 3").ok();
      browser.awaitTexts(".gist", "select 3");
      signal("STOP", client);
      try {
        browser.awaitTexts("#state", "waiting");
        assertThat(browser.texts(".stale .gist")).isEmpty();
        browser.press("/select");
        browser.awaitTexts(".stale .gist", "select 3");
        assertThat(browser.texts("#advice").get(0))
            .startsWith("The search and filters have not been applied");
      } finally {
        signal("CONT", client);
      }
      browser.awaitTexts("#state", "live");
      assertThat(browser.texts(".stale .gist")).isEmpty();
      Files.move(log, folder.resolve("moved"));
      Files.createFile(log);
      client.query("select 4").ok();
      browser.awaitTexts("#state", "failing");
      Files.delete(log);
      Browser.eventually(
          () ->
              assertThat(browser.texts("#state, #advice"))
                  .containsExactly(
                      "incomplete",
                      "1 call could not be written to the log. The server's stderr says why."));
    }
  }

  private static void signal(String name, McpClient server) {
    assertThat(
            Run.of(
                    new ProcessBuilder("sh", "-c", "kill -" + name + " " + server.process().pid()),
                    "")
                .status())
        .isZero();
  }

  @Test
  void theThemeCanBeSwitched() {
    try (McpClient client = serve()) {
      client.query("select 1").ok();
      visit();
      browser.awaitRows(1);
      String before = browser.find("body").getCssValue("background-color");
      browser.click("#theme");
      browser.driver.navigate().refresh();
      assertThat(browser.find("body").getCssValue("background-color")).isNotEqualTo(before);
    }
  }

  @Test
  void onItsOwnItServesAFolderReadOnlyToWhoeverHasTheToken() throws IOException {
    String token = "token=" + URLEncoder.encode(TOKEN, UTF_8);
    Process viewer =
        Jar.process(
                settings,
                "viewer",
                "--dir",
                Path.of("src/test/resources/call-log-v1").toAbsolutePath().toString(),
                "--port",
                String.valueOf(port))
            .start();
    try {
      assertThat(viewer.inputReader(UTF_8).readLine())
          .contains(Viewer.home(port))
          .doesNotContain(TOKEN);
      assertThat(http("GET /calls?" + token, "localhost:" + port))
          .contains(" 200 ", "default-src 'none'", "delete from orders");
      for (String path : List.of("/", "/calls", "/call")) {
        assertThat(http("GET " + path + "?token=wrong", "localhost"))
            .contains(" 401 ")
            .doesNotContain("orders");
      }
      assertThat(http("GET /calls?" + token, "localhost.foreign.example"))
          .contains(" 403 ")
          .doesNotContain("orders");
      assertThat(http("POST /calls?" + token, "localhost")).contains(" 405 ");
      assertThat(http("GET /call?id=../../../../pom.xml:0:0&" + token, "localhost")).endsWith("{}");
      browser.driver.get(Viewer.home(port));
      browser.awaitTexts("#state", "locked");
      assertThat(browser.texts(".gist")).isEmpty();
      browser.find("#token").sendKeys(TOKEN + Keys.ENTER);
      browser.awaitRows(8);
    } finally {
      viewer.destroy();
    }
  }
}

package mcpdb.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Jar;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Programs;
import mcpdb.testing.Request;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

class ViewerIT {
  private static final String TOKEN = "t0ken+for-tests";
  private static final String SCRIPT =
      "<script>document.title='run'</script><img src=x onerror=\"document.title='run'\">";

  private final int port = LocalServer.freePort();
  private final Map<String, String> settings =
      Map.of("DB_LOG_PORT", String.valueOf(port), "DB_LOG_TOKEN", TOKEN);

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

  private void awaitViewer() {
    await()
        .atMost(Duration.ofSeconds(60))
        .ignoreExceptions()
        .until(() -> http("GET /", "localhost").contains("401"));
  }

  private static ChromeDriver browser() {
    File driver = Programs.debian("chromedriver", "chromium chromium-driver").toFile();
    ChromeOptions options =
        new ChromeOptions()
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP foreign.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options);
  }

  private static void awaitRows(ChromeDriver browser, String... starts) {
    await()
        .atMost(Duration.ofSeconds(30))
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(browser.findElements(By.className("tool")))
                    .extracting(WebElement::getText)
                    .containsExactly(starts));
  }

  @Test
  void callsArriveLiveAreFilteredAndShowLoggedTextAsText() throws IOException {
    ChromeDriver browser = browser();
    try (McpClient client = McpClient.start(McpClient.Mode.JAR, settings)) {
      awaitViewer();
      browser.manage().window().setSize(new Dimension(1240, 1000));
      browser.get("http://127.0.0.1:" + port + "/");
      assertThat(browser.getPageSource()).contains("token").doesNotContain("Call log");
      browser.get("http://foreign.example:" + port + "/?token=" + TOKEN);
      assertThat(browser.getPageSource()).contains("as 127.0.0.1").doesNotContain("Call log");

      browser.get("http://127.0.0.1:" + port + "/?token=" + TOKEN);
      await().until(() -> browser.findElement(By.id("empty")).getText().startsWith("No calls yet"));
      client.call("search_schema", "text", "revenue").ok();
      awaitRows(browser, "search_schema");
      client.query("delete from orders").error(ErrorKind.REFUSED);
      client
          .query(
              "select '"
                  + SCRIPT.replace("'", "''")
                  + "' as cell, null as missing, 9007199254740993 as big")
          .ok();
      awaitRows(browser, "run_query", "run_query", "search_schema");

      browser.findElement(By.tagName("body")).sendKeys("j");
      browser.switchTo().activeElement().sendKeys(Keys.ENTER);
      await()
          .untilAsserted(
              () ->
                  assertThat(browser.findElements(By.tagName("td")))
                      .extracting(WebElement::getText)
                      .containsExactly(SCRIPT, "NULL", "9007199254740993"));
      assertThat(browser.getTitle()).startsWith("Call log");
      assertThat(browser.findElements(By.cssSelector("main img, main script"))).isEmpty();
      assertThat(browser.findElements(By.cssSelector("#chart rect"))).isNotEmpty();
      WebElement copy = browser.findElement(By.cssSelector(".heading button"));
      copy.click();
      await().until(() -> copy.getText().equals("Copied"));

      browser.findElement(By.id("outcome")).sendKeys("refused");
      awaitRows(browser, "run_query");
      browser.navigate().refresh();
      browser.findElement(By.id("outcome")).sendKeys("All");
      browser.findElement(By.id("text")).sendKeys("MONTHLY_rev");
      awaitRows(browser, "search_schema");
      browser.findElement(By.id("text")).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE);
      awaitRows(browser, "run_query", "run_query", "search_schema");
      browser.findElement(By.id("tool")).sendKeys("run_query");
      browser.findElement(By.id("connection")).sendKeys("demo");
      awaitRows(browser, "run_query", "run_query");
      assertThat(client.stderr()).contains("viewer").doesNotContain(TOKEN);
    } finally {
      browser.quit();
    }
  }

  /** Leaves a picture of each theme in {@code target}; the README's is one of them. */
  @Test
  void theThemeCanBeSwitched() throws IOException {
    ChromeDriver browser = browser();
    try (McpClient client = McpClient.start(McpClient.Mode.JAR, settings)) {
      for (Request request :
          List.of(
              Request.of("list_tables"),
              Request.of("search_schema", "text", "revenue"),
              Request.of("describe_table", "tables", List.of("orders", "order_item")),
              Request.of("find_joins", "tables", List.of("category", "orders")),
              Request.query("select totl from orders"),
              Request.query("update product set price_cents = 1"),
              Request.query(
                  "select month, revenue_cents from monthly_revenue order by month desc limit 3"),
              Request.of("diagnose"))) {
        client.call(request);
      }
      awaitViewer();
      browser.manage().window().setSize(new Dimension(1240, 1090));
      browser.get("http://127.0.0.1:" + port + "/?token=" + TOKEN);
      await().until(() -> browser.findElements(By.tagName("summary")).size() == 8);
      browser.findElements(By.tagName("summary")).get(1).click();
      await().until(() -> !browser.findElements(By.tagName("td")).isEmpty());
      Set<String> backgrounds = new HashSet<>();
      for (String theme : List.of("light", "dark")) {
        backgrounds.add(browser.findElement(By.tagName("body")).getCssValue("background-color"));
        Files.write(
            Jar.PATH.resolveSibling("viewer-" + theme + ".png"),
            browser.getScreenshotAs(OutputType.BYTES));
        browser.findElement(By.id("theme")).click();
      }
      assertThat(backgrounds).hasSize(2);
    } finally {
      browser.quit();
    }
  }

  @Test
  void onItsOwnItServesAFolderReadOnlyAndABusyPortStopsNoServer() throws IOException {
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
      awaitViewer();
      assertThat(http("GET /calls?token=" + TOKEN, "localhost:" + port))
          .contains(" 200 ", "default-src 'none'", "delete from orders");
      assertThat(http("GET /calls?token=wrong", "localhost"))
          .contains(" 401 ")
          .doesNotContain("orders");
      assertThat(http("GET /calls?token=" + TOKEN, "localhost.foreign.example"))
          .contains(" 403 ")
          .doesNotContain("orders");
      assertThat(http("POST /calls?token=" + TOKEN, "localhost")).contains(" 405 ");
      assertThat(
              http(
                  "GET /call?position=../../../../pom.xml:000000000000100&token=" + TOKEN,
                  "localhost"))
          .endsWith("{}");
      try (McpClient late = McpClient.start(McpClient.Mode.JAR, settings)) {
        late.query("select 1").ok();
        await().untilAsserted(() -> assertThat(late.stderr()).contains("cannot use port " + port));
      }
    } finally {
      viewer.destroy();
    }
  }
}

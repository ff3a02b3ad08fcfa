package mcpdb.viewer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import mcpdb.json.Json;
import mcpdb.testing.Jar;
import mcpdb.testing.Programs;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The viewer's page in Chromium, or in Firefox with {@code -Dbrowser=firefox}. */
final class Browser implements AutoCloseable {
  final RemoteWebDriver driver =
      System.getProperty("browser", "chromium").equals("firefox") ? firefox() : chromium();

  private static RemoteWebDriver chromium() {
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
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options);
  }

  private static RemoteWebDriver firefox() {
    FirefoxOptions options =
        new FirefoxOptions()
            .setBinary(Programs.debian("firefox-esr", "firefox-esr"))
            .addArguments("-headless")
            .addPreference("network.dns.disabled", true)
            .addPreference("network.proxy.type", 0);
    return new FirefoxDriver(
        new GeckoDriverService.Builder()
            .usingDriverExecutable(Programs.find("geckodriver").toFile())
            .build(),
        options);
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(60))
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .ignoreExceptions()
        .untilAsserted(assertion);
  }

  void resize(int width, int height) {
    driver.manage().window().setSize(new Dimension(width, height));
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  Object script(String code, Object... arguments) {
    return driver.executeScript(code, arguments);
  }

  /** The texts of the elements that are displayed, read at one instant. */
  List<String> texts(String selector) {
    return Json.list(
            script(
                "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.textContent)",
                selector))
        .stream()
        .map(Json::text)
        .toList();
  }

  void awaitTexts(String selector, String... texts) {
    eventually(() -> assertThat(texts(selector)).containsExactly(texts));
  }

  void awaitFirst(String selector, String text) {
    eventually(() -> assertThat(texts(selector)).first().isEqualTo(text));
  }

  void awaitRows(int count) {
    eventually(() -> assertThat(texts(".gist")).hasSize(count));
  }

  double number(String expression, Object... arguments) {
    return ((Number) script("return " + expression, arguments)).doubleValue();
  }

  /** Scrolls there first, since the driver would put the element under the page's header. */
  void click(WebElement element) {
    script("arguments[0].scrollIntoView({block: 'center'})", element);
    element.click();
  }

  void click(String selector) {
    click(find(selector));
  }

  void choose(String filter, String value) {
    find("#" + filter + " option[value='" + value + "']").click();
  }

  /** Opens the row that has this gist, and returns its summary. */
  WebElement open(String gist) {
    eventually(() -> assertThat(texts(".gist")).contains(gist));
    WebElement summary =
        (WebElement)
            script(
                "return [...document.querySelectorAll('.gist')].find(e => e.textContent === arguments[0]).parentNode",
                gist);
    click(summary);
    return summary;
  }

  void press(CharSequence keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Leaves a picture in {@code target}. */
  void photograph(String name) throws IOException {
    Files.write(
        Jar.PATH.resolveSibling("viewer-" + name + ".png"),
        driver.getScreenshotAs(OutputType.BYTES));
  }

  @Override
  public void close() {
    driver.quit();
  }
}

package mcpdb.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.calllog.LogEntry;
import mcpdb.testing.Jar;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** The page over a log that is longer than its list. */
class LongLogIT {
  @AutoClose private static Browser browser;
  @TempDir Path folder;
  private StagedLog log;

  private Process viewer;

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
    browser.resize(1240, 900);
  }

  private void visit(Stream<LogEntry> entries) throws IOException {
    log = new StagedLog(folder);
    log.append(entries);
    viewer = Jar.process(Map.of(), "viewer", "--dir", folder.toString()).start();
    browser.driver.get(viewer.inputReader(UTF_8).readLine().replace("Call log viewer: ", ""));
    browser.awaitTexts("#state", "live");
  }

  @AfterEach
  void stopViewer() {
    viewer.destroy();
  }

  private static double topOfOpenRow() {
    return browser.number(
        "arguments[0].getBoundingClientRect().top", browser.find("details[open]"));
  }

  @Test
  void figuresFiltersAndSortsCoverTheWholeLog() throws IOException {
    visit(StagedLog.day());
    browser.awaitTexts("#totals b", "2,000", "134", "0", "2.4 ms", "4.4 s");
    assertThat(browser.texts(".outcome")).hasSize(100).containsOnly("ok");
    browser.click("[data-sort=slowest]");
    browser.awaitFirst(".took", "4.4 s");
    browser.choose("sort", "largest");
    browser.awaitFirst(".gist", "select * from product where id = 700");
    browser.awaitFirst(".size", "5.0 KB");
    browser.choose("tool", "explain_query");
    browser.awaitTexts(".took", "4.4 s");
  }

  @Test
  void statementsAloneCanBeSearchedAndTheViewIsKeptInTheAddress() throws IOException {
    visit(StagedLog.day());
    browser.press("/category");
    browser.awaitTexts("#count", "485");
    browser.choose("in", "statements");
    browser.awaitTexts("#count", "41");
    browser.open("select * from Category where id = 205");
    browser.awaitTexts("th", "category");
    String address = browser.driver.getCurrentUrl();
    browser.script("addEventListener('pagehide', () => sessionStorage.clear())");
    browser.driver.get("about:blank");
    browser.driver.get(address);
    browser.awaitTexts("#count", "41");
    browser.awaitTexts("details[open] .gist", "select * from Category where id = 205");
    assertThat(browser.find("#text").getDomProperty("value")).isEqualTo("category");
    browser.find("#text").clear();
    browser.find("#text").sendKeys("DELETE");
    browser.awaitTexts("#count", "134");
  }

  @Test
  void aClickOnTheChartGoesToItsCallsAndBackReturns() throws IOException {
    visit(StagedLog.day());
    browser.click("#chart button[title*='4.4 s']");
    browser.awaitTexts("#totals b", "60", "14", "0", "2.4 ms", "4.4 s");
    browser.awaitRows(60);
    browser.photograph("period");
    assertThat(browser.find("#from").getDomProperty("value")).startsWith("2026-03-0");
    browser.driver.navigate().back();
    browser.awaitTexts("#count", "2,000");
  }

  @Test
  void aBurstOfCallsAndAReloadKeepTheReadersPlace() throws IOException {
    visit(StagedLog.reads(0, 300));
    browser.click("#older");
    browser.awaitRows(200);
    WebElement row = browser.open("select 150");
    browser.awaitTexts("td", "150");
    double top = topOfOpenRow();
    log.append(StagedLog.reads(300, 650));
    browser.awaitRows(550);
    assertThat(topOfOpenRow()).isCloseTo(top, within(2.0));
    assertThat(browser.driver.switchTo().activeElement()).isEqualTo(row);
    browser.driver.navigate().refresh();
    browser.awaitTexts("td", "150");
    assertThat(topOfOpenRow()).isCloseTo(top, within(2.0));
    log.append(StagedLog.reads(650, 3000));
    browser.awaitTexts("#state", "900 more above");
    assertThat(topOfOpenRow()).isCloseTo(top, within(2.0));
    browser.click("#above");
    browser.awaitFirst(".gist", "select 2999");
    browser.awaitTexts("#state", "live");
  }

  @Test
  void olderCallsComeDuringAPollAndTheKeyboardGoesOnFromThem() throws IOException {
    visit(StagedLog.reads(0, 250));
    browser.script(
        "const send = fetch; window.fetch = (...request) => new Promise(go => { window.fetch = send; window.release = () => go(send(...request)); })");
    Browser.eventually(
        () -> assertThat(browser.script("return typeof window.release")).isEqualTo("function"));
    browser.click("#older");
    browser.script("release()");
    browser.awaitRows(200);
    browser.find("#older").sendKeys(Keys.ENTER);
    browser.awaitRows(250);
    browser.awaitTexts("summary:focus .gist", "select 49");
    browser.press("jjk");
    browser.awaitTexts("summary:focus .gist", "select 48");
  }

  @Test
  void entriesAYearApartShowTheirYears() throws IOException {
    visit(
        Stream.of(365, 0)
            .map(
                days ->
                    StagedLog.call(
                        StagedLog.START.minus(Duration.ofDays(days)),
                        "run_query",
                        "q",
                        1,
                        "ok",
                        "")));
    assertThat(browser.texts("time"))
        .extracting(time -> time.substring(0, 7))
        .containsExactly("2026-03", "2025-03");
  }
}

package mcpdb.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Period;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.text.Texts;

/**
 * Ranks statements by their total time, and warns of those that are slow or wasteful and still run.
 */
public final class StatementAdvisor {
  public static final int MOST_LISTED = 10;
  private static final int STATEMENT_LENGTH = 260;
  private static final double SLOW_MILLIS = 1000;
  private static final double NOTABLE_MILLIS = 100;
  private static final double HOUR = 3600;
  private static final int HABITUAL_CALLS = 3;

  /** A call is wasteful if it reads this much, and this many times what it returns. */
  private static final int MANY_ROWS = 10_000;

  private static final int MANY_PAGES = 400;
  private static final int WASTE = 100;
  private static final Pattern FILTERED = Pattern.compile("(?i)where\\b|\"filter\"|\"q\"|\\$match");
  private static final Pattern SUMMARY = Pattern.compile("(?i)\\bgroup by\\b|\\$group");

  /** Fewer rows or pages than this in a call do not explain a second. */
  private static final int LITTLE = 100;

  private static final Pattern LOCKING =
      Pattern.compile("(?i)^\\s*(update|delete)\\b|\\bfor (update|share)\\b");

  private StatementAdvisor() {}

  public static List<StatementLoad> heaviest(List<StatementLoad> loads) {
    return loads.stream()
        .filter(load -> load.calls() > 0)
        .sorted(Comparator.comparingDouble(StatementLoad::totalMillis).reversed())
        .toList();
  }

  /** {@code live} says that the period has only just ended, so that a single call counts. */
  public static List<Finding> advise(List<StatementLoad> loads, Period period, boolean live) {
    List<Finding> findings = new ArrayList<>();
    List<StatementLoad> ranked = heaviest(loads);
    findings.add(
        Finding.info(
            ranked.isEmpty()
                ? "no statement is recorded in " + period.text()
                : "by total time, in " + period.text() + ":"));
    for (StatementLoad load : ranked) {
      double mean = load.totalMillis() / (double) load.calls();
      boolean current = live || isHabitual(load, period);
      String step = load.id().isEmpty() ? "" : "explain_query query_id=" + load.id();
      if (current
          && mean >= SLOW_MILLIS
          && !isWasteful(load)
          && (waited(load) || mayHaveWaited(load))) {
        findings.add(
            Finding.warning(
                (waited(load)
                        ? "a statement mostly waited for locks"
                        : "a write that reads little is slow, so it may have waited for locks")
                    + ", in "
                    + period.text()
                    + ": "
                    + describe(load),
                "Look for the transaction that holds them: diagnose topic=locks shows it while the wait lasts."));
      } else if (current && (mean >= SLOW_MILLIS || isWasteful(load))) {
        findings.add(
            Finding.warning(
                (isWasteful(load)
                        ? "a statement reads far more than it returns"
                        : "a slow statement")
                    + ", in "
                    + period.text()
                    + ": "
                    + describe(load),
                step));
      } else if (findings.size() == 1 && mean >= NOTABLE_MILLIS) {
        findings.add(
            Finding.notice(
                "the statement with the most time, in " + period.text() + ": " + describe(load),
                ""));
      } else if (findings.size() <= MOST_LISTED) {
        findings.add(Finding.info(describe(load)));
      }
    }
    return findings;
  }

  /**
   * It ran several times, and either within the last hour or, where the engine does not tell,
   * hourly on average.
   */
  private static boolean isHabitual(StatementLoad load, Period period) {
    return load.calls() >= HABITUAL_CALLS
        && (load.secondsAgo() >= 0
            ? load.secondsAgo() <= HOUR
            : (double) load.calls() >= period.seconds() / HOUR);
  }

  /** Without a filter, or for a report, reading everything is the job. */
  private static boolean isWasteful(StatementLoad load) {
    long returned = Math.max(load.calls(), load.rowsReturned());
    boolean much =
        (load.rowsRead() >= MANY_ROWS * load.calls() && load.rowsRead() >= WASTE * returned)
            || (load.pagesRead() >= MANY_PAGES * load.calls()
                && load.pagesRead() >= WASTE * returned);
    return much
        && load.rowsReturned() >= 0
        && FILTERED.matcher(load.statement()).find()
        && !SUMMARY.matcher(load.statement()).find();
  }

  private static boolean waited(StatementLoad load) {
    return load.lockMillis() > load.totalMillis() / 2;
  }

  /** PostgreSQL does not time the waits for row locks, nor does every MySQL. */
  private static boolean mayHaveWaited(StatementLoad load) {
    long read = Math.max(load.rowsRead(), load.pagesRead());
    return read >= 0 && read < LITTLE * load.calls() && LOCKING.matcher(load.statement()).find();
  }

  private static String describe(StatementLoad load) {
    return Texts.duration(load.totalMillis() / 1000)
        + " in "
        + Texts.count(load.calls(), "call")
        + (load.calls() > 1
            ? ", " + Texts.duration(load.totalMillis() / 1000 / (double) load.calls()) + " each"
            : "")
        + (waited(load)
            ? ", " + Texts.duration(load.lockMillis() / 1000) + " in all waiting for locks"
            : "")
        + figure(load.rowsRead(), "row", " read")
        + figure(load.pagesRead(), "page", " read")
        + figure(load.rowsReturned(), "row", " returned")
        + Texts.part(", ", load.detail())
        + Texts.part(", query_id=", load.id())
        + ": "
        + StatementText.brief(load.statement(), STATEMENT_LENGTH);
  }

  private static String figure(long count, String noun, String verb) {
    return count < 0 ? "" : ", " + Texts.count(count, noun) + verb;
  }
}

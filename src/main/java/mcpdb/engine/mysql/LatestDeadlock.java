package mcpdb.engine.mysql;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.health.Finding;
import mcpdb.domain.text.Texts;

/** Reads the latest deadlock from the text of SHOW ENGINE INNODB STATUS. */
final class LatestDeadlock {
  private static final String TIME = "(\\d{4}-\\d\\d-\\d\\d) +(\\d?\\d:\\d\\d:\\d\\d)";
  private static final Pattern NOW = Pattern.compile(TIME + " \\S+ INNODB MONITOR OUTPUT");
  private static final Pattern START = Pattern.compile("LATEST DETECTED DEADLOCK\n-+\n" + TIME);
  private static final Pattern STATEMENT =
      Pattern.compile("(?s)\n(?:MySQL|MariaDB) thread id [^\n]*\n(.*?)\n+\\*\\*\\* ");
  private static final Pattern TABLE = Pattern.compile(" of table (\\S+)");
  private static final Duration RECENT = Duration.ofMinutes(15);

  private LatestDeadlock() {}

  static Optional<Finding> of(String status, UnaryOperator<String> mask) {
    Matcher now = NOW.matcher(status);
    Matcher start = START.matcher(status);
    if (!now.find() || !start.find()) {
      return Optional.empty();
    }
    String section = status.substring(start.end()).split("\nTRANSACTIONS\n", 2)[0];
    Duration age = Duration.between(time(start), time(now));
    String text =
        "the latest deadlock was "
            + Texts.duration((double) Math.max(1, age.toSeconds()))
            + " ago"
            + Texts.part(
                ", on ",
                TABLE
                    .matcher(section)
                    .results()
                    .map(table -> table.group(1).replace("`", ""))
                    .distinct()
                    .collect(joining(", ")))
            + STATEMENT
                .matcher(section)
                .results()
                .limit(3)
                .map(statement -> "\n  " + Texts.brief(mask.apply(statement.group(1)), 160))
                .collect(joining());
    return Optional.of(
        age.compareTo(RECENT) <= 0
            ? Finding.warning(
                text,
                "Have these transactions lock rows in the same order, and retry the one that is rolled back.")
            : Finding.info(text));
  }

  private static LocalDateTime time(MatchResult found) {
    return LocalDate.parse(found.group(1))
        .atTime(
            LocalTime.parse(found.group(2), DateTimeFormatter.ofPattern("H:mm:ss", Locale.ROOT)));
  }
}

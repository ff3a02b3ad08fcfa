package mcpdb.domain.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;

/**
 * Every password and key that this process has been given, so that none is repeated in an error or
 * a log.
 */
public final class Secrets {
  public static final String MASK = "***";

  /** Longest first, so that a secret which holds another is masked whole. */
  private final Set<String> known =
      new ConcurrentSkipListSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  /** Remembers a secret, as it is and as JSON, SQL and URLs would spell it. */
  public void add(String secret) {
    if (!secret.isBlank()) {
      known.addAll(spellings(secret));
    }
  }

  public static List<String> spellings(String secret) {
    return List.of(
        secret,
        URLEncoder.encode(secret, UTF_8),
        secret.replace("'", "''"),
        secret.replace("\\", "\\\\").replace("\"", "\\\""));
  }

  public String mask(String text) {
    String masked = text;
    for (String secret : known) {
      // A secret of a few letters also occurs inside ordinary words, where a mask would give it
      // away.
      masked =
          secret.length() >= 6
              ? masked.replace(secret, MASK)
              : masked.replaceAll(
                  "(?<![\\p{L}\\d])" + Pattern.quote(secret) + "(?![\\p{L}\\d])", MASK);
    }
    return masked;
  }
}

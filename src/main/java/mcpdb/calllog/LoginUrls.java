package mcpdb.calllog;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.mask.CredentialNames;
import mcpdb.domain.target.Secrets;

/**
 * Masks an argument that is meant as one URL. Its end is known, so a password with spaces, quotes
 * or separators is found whole, even where no parser would accept it.
 */
final class LoginUrls {
  private static final Pattern START =
      Pattern.compile("(?i)[\\s\"']*+(?:jdbc:)?([a-z][a-z0-9+]{0,30}+)://");
  private static final Pattern OPTION =
      Pattern.compile("(?:^|[?&;\\s])([A-Za-z_][A-Za-z_.-]*+)\\s*+=\\s*+");
  private static final Pattern OPTIONS_ONLY = Pattern.compile("[\\w ]++=");
  private static final Pattern PATH =
      Pattern.compile(
          "(?is)(?:jdbc:)?(?:sqlite|file):.*|[/.~].*|[a-z]:[/\\\\].*|[^:@]*\\.(?:db|sqlite3?)");
  private static final Pattern QUOTED =
      Pattern.compile("\\{(?:[^}]|}})*+}|\"(?:[^\"]|\"\")*+\"|'(?:[^'\\\\]|''|\\\\.)*+'");
  private static final Pattern PORT = Pattern.compile("\\d{1,5}+(?:[/?#,;，。；、]|\\s*+\\z)");

  private LoginUrls() {}

  static boolean isUrl(String text) {
    return START.matcher(text).lookingAt();
  }

  static String mask(String url) {
    StringBuilder options = new StringBuilder();
    int firstSecret = url.length();
    int copied = 0;
    Matcher option = OPTION.matcher(url);
    for (boolean more = option.find(); more; ) {
      boolean secret = CredentialNames.namesSecret(option.group(1));
      int value = option.end();
      Matcher quoted = QUOTED.matcher(url).region(value, url.length());
      more = (secret && quoted.lookingAt()) ? option.find(quoted.end()) : option.find();
      if (secret) {
        if (options.isEmpty()) {
          firstSecret = value;
          copied = value;
        }
        options.append(url, copied, value).append(Secrets.MASK);
        copied = more ? option.start() : url.length();
      }
    }
    return maskLogin(url.substring(0, firstSecret))
        + (options.isEmpty() ? "" : options + url.substring(copied));
  }

  private static String maskLogin(String url) {
    if (PATH.matcher(url).matches() || OPTIONS_ONLY.matcher(url).lookingAt()) {
      return url;
    }
    Matcher start = START.matcher(url);
    boolean hasScheme = start.lookingAt();
    int from = hasScheme ? start.end() : 0;
    int colon = url.startsWith("[", from) ? -1 : url.indexOf(':', from);
    int at = url.lastIndexOf('@');
    boolean port = colon >= 0 && PORT.matcher(url).region(colon + 1, url.length()).lookingAt();
    if (colon >= 0 && colon < at) {
      // After a port, the @ belongs to a path or an option, unless nothing but a host follows it.
      boolean inOption =
          port
              && (url.substring(colon, at).contains("=")
                  || url.regionMatches(true, 0, "http", 0, 4));
      return inOption ? url : url.substring(0, colon + 1) + Secrets.MASK + url.substring(at);
    }
    if (at >= 0) {
      // A login of one word is the password where the scheme has no need of a user.
      return hasScheme && start.group(1).matches("(?i)(redis|valkey)s?")
          ? url.substring(0, from) + Secrets.MASK + url.substring(at)
          : url;
    }
    if (colon >= 0 && !port && !url.substring(from, colon).matches("(?s).*[/?;=].*")) {
      return url.substring(0, colon + 1) + Secrets.MASK;
    }
    return hasScheme || port ? url : Secrets.MASK;
  }
}

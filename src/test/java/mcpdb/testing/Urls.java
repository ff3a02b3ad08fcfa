package mcpdb.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mcpdb.ApplicationFactory;
import mcpdb.connection.ConnectionUrlParser;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Secrets;

/** Edits the URLs of test servers. */
public final class Urls {
  private static final Pattern PARTS =
      Pattern.compile("(\\w[\\w+]*://)([^@/]*@)?([^/?]+)(/[^?]*)?(\\?.*)?");

  private Urls() {}

  public static ConnectionTarget target(String url) {
    return new ConnectionUrlParser(ApplicationFactory.engines(), new Secrets()).parse(url, "");
  }

  public static String withLogin(String url, String user, String password) {
    return replace(
        url, 2, user + ":" + URLEncoder.encode(password, UTF_8).replace("+", "%20") + "@");
  }

  public static String withAddress(String url, String hostAndPort) {
    return replace(url, 3, hostAndPort);
  }

  public static String withDatabase(String url, String database) {
    return replace(url, 4, "/" + database);
  }

  private static String replace(String url, int group, String text) {
    Matcher parts = PARTS.matcher(url);
    assertThat(parts.matches()).as(url).isTrue();
    return IntStream.rangeClosed(1, 5)
        .mapToObj(i -> i == group ? text : requireNonNullElse(parts.group(i), ""))
        .collect(joining());
  }
}

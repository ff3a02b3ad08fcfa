package mcpdb.connection.access;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An alias or {@code user@host:port}. No part can be taken for an option, or mean anything to a
 * shell.
 */
public record SshHost(String user, String host, String port) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?:ssh://)?(?:(\\w[\\w.@+-]{0,200})@)?(?:\\[(\\w[\\w.:-]*+|:[\\da-fA-F:.]++)]|(\\w[\\w.+-]*+))(?::([1-9]\\d{0,4}))?/?");

  public static Optional<SshHost> parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches() || (parts.group(4) != null && Integer.parseInt(parts.group(4)) > 65_535)) {
      return Optional.empty();
    }
    return Optional.of(
        new SshHost(
            requireNonNullElse(parts.group(1), ""),
            requireNonNullElse(parts.group(2), parts.group(3)),
            requireNonNullElse(parts.group(4), "")));
  }

  /** The last of ssh's arguments. */
  List<String> arguments() {
    List<String> words = new ArrayList<>();
    if (!user.isEmpty()) {
      words.addAll(List.of("-l", user));
    }
    if (!port.isEmpty()) {
      words.addAll(List.of("-p", port));
    }
    words.add(host);
    return words;
  }

  /** As a person would type it after ssh. */
  String typed() {
    return (port.isEmpty() ? "" : "-p " + port + " ") + (user.isEmpty() ? "" : user + "@") + host;
  }
}

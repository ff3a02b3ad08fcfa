package mcpdb.calllog;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.mask.CredentialNames;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.target.Secrets;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * Masks the secrets that this process knows, and whatever stands where a secret would. It goes by
 * structure, so that nothing but the secret is lost.
 */
public final class Redactor {
  /**
   * The guard on names leaves numbers, flags and times alone. A logged cell has no type but its
   * looks.
   */
  private static final Pattern NO_TEXT = Pattern.compile("[\\d .:+TZ-]*+|t|f|true|false");

  private final Secrets secrets;

  public Redactor(Secrets secrets) {
    this.secrets = secrets;
  }

  /** One statement, message or value. */
  public String redact(String text) {
    return redact(text, secret -> {});
  }

  private String redact(String text, Consumer<String> found) {
    return Passwords.mask(secrets.mask(text), found);
  }

  /**
   * Each part by its own places first, and then by what the other parts have shown to be secret.
   */
  LogEntry entry(LogEntry call) {
    Echoes echoes = new Echoes();
    boolean failed = !call.outcome().equals("ok");
    LoginCommands command = new LoginCommands(call.arguments(), echoes::asked);
    Map<String, Object> arguments = arguments(call.tool(), command.masked(), echoes::asked);
    List<LogEntry.Sent> statements =
        rewritten(call.statements(), text -> redact(text, echoes::asked));
    List<String> reply =
        call.reply().stream()
            .map(
                block ->
                    reply(
                        failed ? block : command.maskReply(block),
                        (column, value) -> cell(column, value, echoes::answered),
                        text -> redact(text, echoes::answered)))
            .toList();
    if (!echoes.isEmpty()) {
      arguments = Json.map(eachText(arguments, echoes::inRequest));
      statements = rewritten(statements, echoes::inRequest);
      reply =
          reply.stream()
              .map(
                  block ->
                      reply(
                          block,
                          (column, value) -> echoes.inReply(value, failed),
                          text -> echoes.inReply(text, failed)))
              .toList();
    }
    return new LogEntry(
        call.time(),
        redact(call.client()),
        redact(call.tool()),
        redact(call.connection()),
        arguments,
        statements,
        call.millis(),
        call.outcome(),
        reply);
  }

  private static List<LogEntry.Sent> rewritten(
      List<LogEntry.Sent> statements, UnaryOperator<String> change) {
    return statements.stream()
        .map(sent -> new LogEntry.Sent(change.apply(sent.text()), sent.millis()))
        .toList();
  }

  /** A content block: rows by their cells, and JSON lines each on its own. */
  private static String reply(
      String block, BinaryOperator<String> cells, UnaryOperator<String> others) {
    return CsvReply.parse(block)
        .map(table -> table.rewritten(cells, others))
        .orElseGet(
            () ->
                block.startsWith("{") || block.startsWith("[") || block.startsWith("\"")
                    ? Stream.of(block.split("\n", -1)).map(others).collect(joining("\n"))
                    : others.apply(block));
  }

  private String cell(String column, String value, Consumer<String> found) {
    if (CredentialNames.isCredential(column, value) && !NO_TEXT.matcher(value).matches()) {
      found.accept(value);
      return Secrets.MASK;
    }
    return redact(value, found);
  }

  /**
   * A call's arguments, which may hold a password that no parser has seen, in a place where none
   * belongs.
   */
  private Map<String, Object> arguments(
      String tool, Map<String, Object> arguments, Consumer<String> found) {
    Map<String, @Nullable Object> masked = new LinkedHashMap<>();
    arguments.forEach(
        (name, value) ->
            masked.put(secrets.mask(name), argument(tool.equals("connect"), name, value)));
    // As JSON, members are judged by their names, and each text by its own tokens.
    return Json.map(Json.parse(Passwords.mask(Json.write(masked), found)));
  }

  private @Nullable Object argument(boolean connects, String name, @Nullable Object value) {
    if (value == null || value.equals("")) {
      return value;
    }
    if (value instanceof String text
        && !CredentialNames.namesSecret(name)
        && (LoginUrls.isUrl(text) || (connects && name.equals("url")))) {
      return LoginUrls.mask(secrets.mask(text));
    }
    // Any other argument of connect may be a password under a wrong name.
    return CredentialNames.namesSecret(name) || (connects && !name.equals("name"))
        ? Secrets.MASK
        : eachText(value, secrets::mask);
  }

  private static @Nullable Object eachText(@Nullable Object value, UnaryOperator<String> change) {
    if (value instanceof List<?> list) {
      return list.stream().map(each -> eachText(each, change)).toList();
    }
    if (value instanceof Map<?, ?>) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      Json.map(value)
          .forEach((name, member) -> object.put(change.apply(name), eachText(member, change)));
      return object;
    }
    return value instanceof String text ? change.apply(text) : value;
  }
}

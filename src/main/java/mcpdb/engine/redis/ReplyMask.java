package mcpdb.engine.redis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.target.Secrets;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;
import mcpdb.validation.keyvalue.ServerSecrets;
import org.jspecify.annotations.Nullable;

/**
 * Replaces what is protected in the responses of one call, and drops hidden keys from them. It
 * works before a response is shaped, while each value can still be traced to its key and field.
 */
final class ReplyMask {
  private static final Pattern ENTRY_ID = Pattern.compile("\\d++-\\d++");
  private static final Pattern KEYSPACE_CHANNEL = Pattern.compile("^__keyspace@\\d++__:");

  private final KeyRules rules;
  private final Set<String> masked = new LinkedHashSet<>();

  ReplyMask(KeyRules rules) {
    this.rules = rules;
  }

  KeyRules rules() {
    return rules;
  }

  /** Names what has been masked, for the status line. */
  void report(RowSink sink) {
    if (!masked.isEmpty()) {
      sink.masked(masked);
    }
  }

  /** A scan's response keeps its cursor. */
  Response apply(Command command, Response response) {
    if (response.value() == null) {
      return response;
    }
    return new Response(
        ScanPage.handles(command)
            ? Arrays.asList(response.at(0).value(), value(command, response.at(1)))
            : value(command, response));
  }

  private @Nullable Object value(Command command, Response response) {
    String key = command.word(1);
    return switch (command.name()) {
      case "PING", "ECHO" -> response.value();
      case "SCAN", "CLUSTER GETKEYSINSLOT" ->
          response.texts().stream().filter(each -> !rules.hides(each)).toList();
      case "PUBSUB CHANNELS" ->
          response.texts().stream()
              .filter(
                  each ->
                      !rules.hides(KEYSPACE_CHANNEL.matcher(KeyRules.text(each)).replaceFirst("")))
              .toList();
      case "CONFIG GET" ->
          pairs(
              response,
              (name, value) ->
                  ServerSecrets.isSecretSetting(name)
                      ? mask(name, value)
                      : withoutPasswords(value));
      case "SLOWLOG GET", "COMMANDLOG GET" ->
          each(
              response,
              (i, entry) ->
                  each(entry, (at, part) -> at == 3 ? logged(part) : withoutPasswords(part)));
      case "MGET" -> each(response, (i, value) -> whole(command.word(1 + i), value));
      case "HGET" -> field(key, command.word(2), response);
      case "HMGET" -> each(response, (i, value) -> field(key, command.word(2 + i), value));
      case "HGETALL", "HSCAN", "HRANDFIELD" ->
          Replies.isPaired(command) ? fields(key, response) : whole(key, response);
      case "XRANGE", "XREVRANGE", "XINFO STREAM" -> entries(command.keys().get(0), response);
      case "XREAD" ->
          each(
              response,
              (i, stream) ->
                  Arrays.asList(stream.at(0).value(), entries(stream.at(0).text(), stream.at(1))));
      case "JSON.GET", "VGETATTR" -> document(command, key, response);
      case "JSON.MGET" -> each(response, (i, json) -> document(command, command.word(1 + i), json));
      case "SORT_RO" -> {
        List<SortPattern> gets = SortPattern.gets(command);
        yield gets.isEmpty()
            ? response.value()
            : each(response, (i, value) -> guarded(gets.get(i % gets.size()).field(), value));
      }
      case "FT.SEARCH", "FT.AGGREGATE" ->
          each(
              response, (i, hit) -> hit.list().isEmpty() ? hit.value() : pairs(hit, this::guarded));
      default -> {
        if (CommandFlags.isReport(command)) {
          yield withoutPasswords(response);
        }
        boolean showsNoValue =
            command.size() < 2 || MaskGate.ABOUT_THE_KEY.matcher(command.name()).matches();
        yield showsNoValue ? response.value() : whole(key, response);
      }
    };
  }

  @Nullable Object whole(String key, Response value) {
    return rules.masksWhole(key) ? mask(key, value) : value.value();
  }

  private @Nullable Object fields(String key, Response flat) {
    return rules.masksWhole(key)
        ? mask(key, flat)
        : pairs(flat, (name, value) -> field(key, name, value));
  }

  private @Nullable Object field(String key, String name, Response value) {
    return rules.masks(key, name) ? mask(name, value) : guarded(name, value);
  }

  private @Nullable Object guarded(String name, Response value) {
    return value.value() instanceof String text && rules.guards(name, text)
        ? mask(name, value)
        : value.value();
  }

  /** A stream's entries, at whatever depth a reply holds them. Their ids stay, for paging. */
  private @Nullable Object entries(String key, Response part) {
    if (part.list().size() == 2
        && part.at(0).value() instanceof String id
        && ENTRY_ID.matcher(id).matches()) {
      return Arrays.asList(id, fields(key, part.at(1)));
    }
    return part.list().isEmpty() ? part.value() : each(part, (i, inner) -> entries(key, inner));
  }

  /** A document's text stays the server's own unless something in it is masked. */
  private @Nullable Object document(Command command, String key, Response json) {
    String path = command.name().equals("VGETATTR") ? "" : MaskGate.documentPath(command);
    if (json.value() == null || path == null) {
      return json.value();
    }
    Object parsed = Replies.document(KeyRules.text(json.text()));
    // What cannot be parsed comes back as text, in which no member can be found.
    boolean opaque = parsed instanceof String && !json.text().startsWith("\"") && rules.covers(key);
    Object shown =
        rules.masksWhole(key) || opaque
            ? mask(key, json)
            : members(key, path, new Response(parsed));
    return Objects.equals(shown, parsed) ? json.value() : Json.write(shown);
  }

  private @Nullable Object members(String key, String path, Response part) {
    if (part.value() instanceof List<?>) {
      return each(part, (i, element) -> members(key, path, element));
    }
    if (!path.isEmpty() && rules.masks(key, path)) {
      return mask(path, part);
    }
    if (part.value() instanceof Map<?, ?>) {
      Map<String, @Nullable Object> shown = new LinkedHashMap<>();
      Json.map(part.value())
          .forEach(
              (name, member) ->
                  shown.put(
                      name,
                      members(
                          key, path.isEmpty() ? name : path + "." + name, new Response(member))));
      return shown;
    }
    return guarded(path.substring(path.lastIndexOf('.') + 1), part);
  }

  private List<String> logged(Response words) {
    Command command = new Command(words.texts());
    Command shown = LoggedCommands.mask(command, rules);
    if (!shown.equals(command)) {
      masked.add("arguments of logged commands");
    }
    return shown.words();
  }

  private @Nullable Object withoutPasswords(Response report) {
    if (report.value() instanceof String text) {
      String shown = Passwords.mask(text);
      if (!shown.equals(text)) {
        masked.add("passwords");
      }
      return shown;
    }
    return report.list().isEmpty()
        ? report.value()
        : each(report, (i, part) -> withoutPasswords(part));
  }

  /** A list keeps its length, and what is missing stays null. */
  private @Nullable Object mask(String name, Response value) {
    if (value.value() instanceof List<?>) {
      return each(value, (i, element) -> mask(name, element));
    }
    if (value.value() == null) {
      return null;
    }
    masked.add(Texts.brief(BinaryText.name(name), 80));
    return Secrets.MASK;
  }

  /** Changes the values in a list of names and values in turn. */
  private static Object pairs(
      Response flat, BiFunction<String, Response, @Nullable Object> change) {
    return each(
        flat, (i, part) -> i % 2 == 0 ? part.value() : change.apply(flat.at(i - 1).text(), part));
  }

  private static Object each(
      Response list, BiFunction<Integer, Response, @Nullable Object> change) {
    List<@Nullable Object> changed = new ArrayList<>();
    for (int i = 0; i < list.list().size(); i++) {
      changed.add(change.apply(i, list.at(i)));
    }
    return changed;
  }
}

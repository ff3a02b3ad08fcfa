package mcpdb.engine.redis;

import java.util.List;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.rows.RowSink;
import mcpdb.json.Json;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;

/** Samples a key by its elements, and a group by its keys. */
final class Sampler {
  private static final int BYTES_OF_A_KEY = 8 << 20;
  private static final int BYTES_IN_A_GROUP = 32 << 10;
  private static final int FIELDS_IN_A_GROUP = 50;
  private static final int ELEMENTS_IN_A_GROUP = 10;
  private static final int MOST_KEYS = 1000;
  private static final int BATCH = 100;

  private final Nodes nodes;
  private final KeyCatalog catalog;

  Sampler(Nodes nodes, KeyCatalog catalog) {
    this.nodes = nodes;
    this.catalog = catalog;
  }

  void sample(Lease lease, Table table, RowSink sink) {
    String name = table.name().name();
    ReplyMask mask = new ReplyMask(KeyRules.of(nodes, lease));
    if (catalog.isGroup(lease, name)) {
      group(lease, name, mask, sink);
    } else {
      key(lease, name, mask, sink);
    }
    mask.report(sink);
  }

  private void key(Lease lease, String name, ReplyMask mask, RowSink sink) {
    Key found = Key.identify(nodes, lease, List.of(name)).get(0);
    if (found.type().equals(Key.FORBIDDEN)) {
      nodes.read(lease, Command.of("TYPE", name)).orThrow();
    }
    if (!found.exists()) {
      throw new UnknownNameException(
          ErrorKind.NOT_FOUND,
          "the key " + name + " has just expired or been deleted.",
          UnknownNameException.Subject.TABLE,
          name);
    }
    StepReader steps = new StepReader(nodes, lease, List.of(name));
    Excerpt excerpt =
        Excerpt.read(
                nodes,
                lease,
                steps,
                mask,
                List.of(found),
                Key::exists,
                sink.maxRows() + 1,
                BYTES_OF_A_KEY)
            .get(0);
    Key key = excerpt.key();
    Object value = excerpt.value();
    if (value == null) {
      throw ToolException.failed(
          "a sample of this "
              + key.type()
              + " is too large, or needs a command of its own. Read a part with redis_command.");
    }
    Stream<?> items =
        value instanceof String
            ? Stream.of(value)
            : switch (key.type()) {
              case Excerpt.JSON -> Stream.of(value);
              case "hash" -> pairs(value, "field", "value");
              case "zset" -> pairs(value, "member", "score");
              default -> Json.list(value).stream();
            };
    CommandRunner.offer(items.map(Json::write), sink);
    if (!excerpt.whole() && key.type().equals("string")) {
      sink.note("only the start of " + key.length() + " bytes; GETRANGE reads on");
    } else if (!excerpt.whole()) {
      sink.more();
      if (Json.list(value).size() + Json.map(value).size() < sink.maxRows()) {
        sink.note(
            "narrowed "
                + steps.budget().reason()
                + ": page with redis_command, from "
                + key.first(sink.maxRows()));
      }
    }
  }

  private static Stream<?> pairs(Object map, String name, String value) {
    return Json.map(map).entrySet().stream()
        .map(pair -> Json.object(name, pair.getKey(), value, pair.getValue()));
  }

  private void group(Lease lease, String name, ReplyMask mask, RowSink sink) {
    int most = Math.min(MOST_KEYS, sink.maxRows());
    KeyScan scan = catalog.members(lease, name, most + 1);
    scan.unreachable().forEach(sink::note);
    List<String> names = scan.keys().stream().limit(most).toList();
    StepReader steps = new StepReader(nodes, lease, names);
    for (List<String> batch : Nodes.batches(names, BATCH)) {
      List<Key> keys = Key.identify(nodes, lease, batch).stream().filter(Key::exists).toList();
      int elements =
          keys.stream().allMatch(key -> key.type().equals("hash"))
              ? FIELDS_IN_A_GROUP
              : ELEMENTS_IN_A_GROUP;
      for (Excerpt excerpt :
          Excerpt.read(nodes, lease, steps, mask, keys, Key::exists, elements, BYTES_IN_A_GROUP)) {
        Key key = excerpt.key();
        Long length = excerpt.whole() || key.length() < 0 ? null : key.length();
        Object item =
            Json.object(
                "key",
                BinaryText.name(key.name()),
                "value",
                excerpt.value(),
                "full_length",
                length);
        if (!sink.item(Json.write(item))) {
          return;
        }
        if (!excerpt.whole()) {
          sink.note("large values are cut or left out: sample one key for more");
        }
      }
    }
    if (scan.keys().size() > most || scan.share() < 1) {
      sink.more();
    }
  }
}

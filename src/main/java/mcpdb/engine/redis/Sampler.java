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
    if (catalog.isGroup(lease, name)) {
      group(lease, name, sink);
    } else {
      key(lease, name, sink);
    }
  }

  private void key(Lease lease, String name, RowSink sink) {
    Key key = Key.inspect(nodes, lease, List.of(name)).get(0);
    if (key.type().equals(Key.FORBIDDEN)) {
      nodes.read(lease, Command.of("TYPE", name)).orThrow();
    }
    if (!key.exists()) {
      throw new UnknownNameException(
          ErrorKind.NOT_FOUND,
          "the key " + name + " has just expired or been deleted.",
          UnknownNameException.Subject.TABLE,
          name);
    }
    Excerpt excerpt =
        Excerpt.read(nodes, lease, List.of(key), sink.maxRows() + 1, BYTES_OF_A_KEY).get(0);
    Object value = excerpt.value();
    if (value == null) {
      throw ToolException.failed(
          "a sample of this "
              + key.type()
              + " is too large, or needs a command of its own. Read a part with redis_command.");
    }
    Stream<?> items =
        switch (key.type()) {
          case "string", Excerpt.JSON -> Stream.of(value);
          case "hash" ->
              Json.map(value).entrySet().stream()
                  .map(pair -> Json.object("field", pair.getKey(), "value", pair.getValue()));
          case "zset" ->
              Json.map(value).entrySet().stream()
                  .map(pair -> Json.object("member", pair.getKey(), "score", pair.getValue()));
          default -> Json.list(value).stream();
        };
    CommandRunner.offer(items.map(Json::write), sink);
    if (!excerpt.whole() && key.type().equals("string")) {
      sink.note("only the start of " + key.length() + " bytes; GETRANGE reads on");
    } else if (!excerpt.whole()) {
      sink.more();
    }
  }

  private void group(Lease lease, String name, RowSink sink) {
    int most = Math.min(MOST_KEYS, sink.maxRows());
    KeyScan scan = catalog.members(lease, name, most + 1);
    List<String> names = scan.keys().stream().limit(most).toList();
    boolean room = true;
    for (int from = 0; room && from < names.size(); from += BATCH) {
      List<Key> keys =
          Key.inspect(nodes, lease, names.subList(from, Math.min(names.size(), from + BATCH)))
              .stream()
              .filter(Key::exists)
              .toList();
      int elements =
          keys.stream().allMatch(key -> key.type().equals("hash"))
              ? FIELDS_IN_A_GROUP
              : ELEMENTS_IN_A_GROUP;
      for (Excerpt excerpt : Excerpt.read(nodes, lease, keys, elements, BYTES_IN_A_GROUP)) {
        room =
            room
                && sink.item(
                    Json.write(
                        Json.object(
                            "key",
                            BinaryText.name(excerpt.key().name()),
                            "value",
                            excerpt.value(),
                            "full_length",
                            excerpt.whole() || excerpt.key().length() < 0
                                ? null
                                : excerpt.key().length())));
        if (!excerpt.whole()) {
          sink.note("large values are cut or left out: sample one key for more");
        }
      }
    }
    if (scan.keys().size() > most || scan.share() < 1) {
      sink.more();
    }
    scan.unreachableNotes().forEach(sink::note);
  }
}

package mcpdb.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.validation.sql.Definition;
import mcpdb.validation.sql.Mention;

/** Reads what stands behind the names in a statement from one engine's catalog. */
public interface Definitions {
  /** What a {@link #gate} fails with. */
  final class NotPlain extends ToolException {
    public NotPlain() {
      super(ErrorKind.QUERY_FAILED, "a definition has to be read first.");
    }
  }

  Map<Mention, List<Definition>> read(SqlReader reader, Lease lease, Set<Mention> mentions);

  /**
   * A statement that fails if there is a definition behind any of the mentions. An engine that can
   * send it in the round trip of the user's statement needs no other for plain tables.
   */
  default Optional<String> gate(Set<Mention> mentions) {
    return Optional.empty();
  }

  /**
   * The names that a catalog, which has just been read, shows to have no definition behind them.
   */
  default Set<Mention> plain(Catalog catalog) {
    return Set.of();
  }

  /**
   * From rows with the columns mention (an index into the list), kind, schema_name, name, body,
   * effect, is_filtered, scope and is_built_in. A column that does not apply is left out.
   */
  static Map<Mention, List<Definition>> byMention(List<Mention> mentions, List<Row> rows) {
    return rows.stream()
        .collect(
            Collectors.groupingBy(
                row -> mentions.get((int) row.count("mention")),
                Collectors.mapping(
                    row ->
                        new Definition(
                            row.text("kind"),
                            new TableName(row.text("schema_name"), row.text("name")),
                            Optional.of(row.text("body")).filter(body -> !body.isEmpty()),
                            row.text("effect"),
                            row.flag("is_filtered"),
                            row.text("scope"),
                            row.flag("is_built_in")),
                    Collectors.toList())));
  }

  /**
   * Runs a query for each mention, many in one statement.
   *
   * @param query gives its text, in which {@code {mention}} becomes the index, and the values of
   *     its {@code ?} marks
   */
  static Map<Mention, List<Definition>> each(
      SqlReader reader,
      Lease lease,
      List<Mention> mentions,
      Function<Mention, Map.Entry<String, List<String>>> query) {
    return byMention(mentions, rows(reader, lease, mentions, query));
  }

  static List<Row> rows(
      SqlReader reader,
      Lease lease,
      List<Mention> mentions,
      Function<Mention, Map.Entry<String, List<String>>> query) {
    int atOnce = 50;
    List<Row> rows = new ArrayList<>();
    for (int from = 0; from < mentions.size(); from += atOnce) {
      StringJoiner sql = new StringJoiner("\nUNION ALL\n");
      List<String> binds = new ArrayList<>();
      for (int i = from; i < Math.min(mentions.size(), from + atOnce); i++) {
        Map.Entry<String, List<String>> part = query.apply(mentions.get(i));
        sql.add(part.getKey().replace("{mention}", String.valueOf(i)));
        binds.addAll(part.getValue());
      }
      rows.addAll(reader.rows(lease, sql.toString(), binds.toArray(String[]::new)));
    }
    return rows;
  }
}

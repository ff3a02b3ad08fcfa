package mcpdb.engine.sql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.json.Json;

/**
 * The rows of many checks, read in one round trip. If the engine rejects that, it is halved until
 * the checks that fail are known.
 */
public final class CheckBatch {
  private final SqlHealth engine;
  private final Lease lease;
  private final Map<Check, List<Row>> rows = new HashMap<>();
  private final Map<Check, ToolException> failures = new HashMap<>();
  private final Row facts;

  CheckBatch(
      SqlHealth engine, Lease lease, Row facts, List<Check> checks, UnaryOperator<String> fill) {
    this.facts = facts;
    this.engine = engine;
    this.lease = lease;
    // Those that need the same right fail together.
    read(checks.stream().sorted(Comparator.comparing(Check::right)).toList(), fill);
  }

  private void read(List<Check> checks, UnaryOperator<String> fill) {
    try {
      List<List<Row>> results =
          results(checks.stream().map(check -> fill.apply(check.sql())).toList());
      for (int i = 0; i < checks.size(); i++) {
        rows.put(
            checks.get(i),
            results.get(i).stream().map(row -> engine.reader().shown(lease, row)).toList());
      }
    } catch (ToolException e) {
      if (e.kind() == ErrorKind.CANNOT_CONNECT) {
        throw e;
      }
      if (checks.size() <= 1 || lease.isStopped()) {
        checks.forEach(check -> failures.put(check, e));
      } else {
        read(checks.subList(0, checks.size() / 2), fill);
        read(checks.subList(checks.size() / 2, checks.size()), fill);
      }
    }
  }

  private List<List<Row>> results(List<String> statements) {
    List<List<Row>> results = statements.stream().<List<Row>>map(sql -> new ArrayList<>()).toList();
    if (statements.size() < 2 || engine.asJson(statements.get(0)).isEmpty()) {
      engine
          .reader()
          .run(
              lease,
              IntStream.range(0, statements.size())
                  .mapToObj(
                      i -> Read.collecting(Read.Purpose.CATALOG, statements.get(i), results.get(i)))
                  .toList());
    } else {
      String union =
          IntStream.range(0, statements.size())
              .mapToObj(
                  i ->
                      "SELECT "
                          + i
                          + " AS part, "
                          + engine.asJson(statements.get(i)).orElseThrow()
                          + " AS cells FROM (\n"
                          + statements.get(i)
                          + "\n) AS checked")
              .collect(joining("\nUNION ALL "));
      engine
          .reader()
          .rows(lease, union)
          .forEach(row -> results.get((int) row.count("part")).add(cells(row)));
    }
    return results;
  }

  /** Throws what the engine said to that check. */
  List<Row> rows(Check check) {
    ToolException failure = failures.get(check);
    if (failure != null) {
      throw failure;
    }
    return rows.getOrDefault(check, List.of());
  }

  /** What the server said about itself before the checks. */
  public Row facts() {
    return facts;
  }

  /** The rows of the checks with this subject that ran. */
  public List<Row> rows(String subject) {
    return rows.entrySet().stream()
        .filter(entry -> entry.getKey().subject().equals(subject))
        .flatMap(entry -> entry.getValue().stream())
        .toList();
  }

  private static Row cells(Row row) {
    try {
      return Row.of(Json.map(Json.parse(row.text("cells"))));
    } catch (Json.MalformedException e) {
      throw ToolException.failed("the server sent a row that is not JSON.");
    }
  }
}

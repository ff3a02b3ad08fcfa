package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.driver.Planner;
import mcpdb.json.Json;

/** How plans are asked of MongoDB, and its statement that creates an index. */
record MongoPlanner(Commands commands) implements Planner {
  @Override
  public Plan explain(String query, String table, boolean analyze) {
    PrintedCommand read = PrintedCommand.read(table, query);
    if (analyze && read.blanked()) {
      throw ToolException.invalid(
          "analyze runs the read, which needs a value for each \"?\". Write them in, or leave analyze out.");
    }
    List<String> notes = new ArrayList<>();
    if (!read.replaces().isEmpty()) {
      notes.add(Plan.notSent(read.replaces()));
    }
    return MongoPlans.explain(commands, read.query(), analyze, !read.blanked())
        .with(read.blanked() ? Plan.Values.STAND_INS : Plan.Values.GIVEN, notes);
  }

  @Override
  public List<Optional<Plan>> explainEach(List<String> statements) {
    return statements.stream()
        .map(statement -> Planner.attempt(() -> explain(statement, "", false)))
        .toList();
  }

  @Override
  public Optional<String> create(NewIndex index) {
    return createIndex(index);
  }

  static Optional<String> createIndex(NewIndex index) {
    return index.lookup() != NewIndex.Lookup.ORDER
        ? Optional.empty()
        : Optional.of(
            Shell.collection(index.table().name().name())
                + index.keys().stream()
                    .map(key -> Json.write(key.column()) + (key.descending() ? ":-1" : ":1"))
                    .collect(joining(",", ".createIndex({", "}" + options(index) + ")")));
  }

  /** The default name may be taken by an index on the same fields under another collation. */
  private static String options(NewIndex index) {
    NewIndex.Collation collation = index.collation();
    String name =
        index.keys().stream().map(NewIndex.Key::column).collect(joining("_"))
            + "_"
            + collation.label().replaceAll("\\W", "_");
    return collation.equals(NewIndex.Collation.DEFAULT)
        ? ""
        : ",{\"name\":" + Json.write(name) + ",\"collation\":" + collation.definition() + "}";
  }
}

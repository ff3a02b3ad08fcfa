package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.driver.Explainer;
import mcpdb.driver.Planner;
import mcpdb.json.Json;

/** How plans are asked of MongoDB, and its statement that creates an index. */
record MongoPlanner(Commands commands, Explainer.Tables tables) implements Planner {
  @Override
  public Plan explain(String query, String table, boolean analyze) {
    PrintedCommand read = PrintedCommand.read(table, query);
    if (analyze && read.blanked()) {
      throw ToolException.invalid(
          "analyze runs the read, which needs a value for each \"?\". Write them in, or leave analyze out.");
    }
    Deferred<JsonNode> reply = commands.defer(own -> MongoPlans.ask(own, read.query(), analyze));
    Collection<Table> known = reply.during(() -> tables(Stream.of(read)));
    return plan(commands, read, reply.get(), known, analyze);
  }

  @Override
  public List<Optional<Plan>> explainEach(List<String> statements) {
    List<Optional<PrintedCommand>> reads =
        statements.stream()
            .map(statement -> Planner.attempt(() -> PrintedCommand.read("", statement)))
            .toList();
    Collection<Table> known = tables(reads.stream().flatMap(Optional::stream));
    List<Deferred<Optional<Plan>>> plans =
        reads.stream()
            .map(
                each ->
                    commands.defer(
                        own ->
                            each.flatMap(
                                read ->
                                    Planner.attempt(
                                        () ->
                                            plan(
                                                own,
                                                read,
                                                MongoPlans.ask(own, read.query(), false),
                                                known,
                                                false)))))
            .toList();
    Deferred.makeAll(commands.lease(), plans);
    return plans.stream().map(Deferred::get).toList();
  }

  private Collection<Table> tables(Stream<PrintedCommand> reads) {
    return tables
        .find(
            reads
                .flatMap(read -> Planner.attempt(() -> MongoShapes.of(read.query())).stream())
                .flatMap(shape -> shape.tables().values().stream())
                .toList())
        .values();
  }

  private static Plan plan(
      Commands lane,
      PrintedCommand read,
      JsonNode reply,
      Collection<Table> known,
      boolean analyze) {
    Query query = read.query();
    Optional<Table> stored =
        known.stream()
            .filter(table -> table.name().name().equals(query.collection()) && !table.isView())
            .findFirst();
    // Only its own entry says what a view reads.
    CollectionInfo info =
        stored.isPresent()
            ? new CollectionInfo(query.collection(), "collection", MissingNode.getInstance())
            : new MongoCatalog(lane).require(query.collection());
    // A filter is tried on a sample only if its values are real, and it has not been run.
    long rows = analyze || read.blanked() ? -1 : stored.map(Table::estimatedRows).orElse(-1L);
    return MongoPlans.read(
            reply, query, info, fields -> MongoPlans.estimate(lane, query, fields, rows))
        .with(
            read.blanked() ? Plan.Values.STAND_INS : Plan.Values.GIVEN,
            read.replaces().isEmpty() ? List.of() : List.of(Plan.notSent(read.replaces())));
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

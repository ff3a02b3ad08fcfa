package mcpdb.tool.browse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.connection.Destination;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Threads;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Engine;
import mcpdb.driver.Family;
import mcpdb.schema.SchemaComparison;
import mcpdb.schema.SchemaComparison.Depth;
import mcpdb.schema.TableNames;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code compare_schemas}. */
public final class CompareSchemasTool extends DatabaseScopedTool {
  public CompareSchemasTool(DriverProvider drivers) {
    super(
        drivers,
        "compare_schemas",
        "Compare schemas",
        "Only what differs between this database's structure and another's, as staging against production.",
        Parameter.optional("other_connection", Parameter.Type.STRING, ""),
        Parameter.optional("other_database", Parameter.Type.STRING, ""),
        Parameter.optional("pattern", Parameter.Type.STRING, "Glob over names"));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver a) {
    if (a.engine().family() == Family.KEY_VALUE) {
      throw a.wrongEngine(spec().name());
    }
    String connection = arguments.text("other_connection");
    Destination other =
        (connection.isEmpty() ? a.destination() : drivers().resolve(connection, ""))
            .withDatabase(arguments.text("other_database"));
    if (other.equals(a.destination())) {
      throw ToolException.invalid(
          "both sides are "
              + a.label()
              + ". Name another with other_connection or other_database.");
    }
    String pattern = arguments.text("pattern");
    List<String> notes = new ArrayList<>();
    Depth depth = depth(a.engine(), drivers().engine(other), notes);
    Set<CatalogRequest.Part> parts =
        switch (depth) {
          case EVERYTHING -> CatalogRequest.EVERYTHING;
          case WITHOUT_COLUMNS -> Set.of(CatalogRequest.Part.INDEXES, CatalogRequest.Part.DETAILS);
          case NAMES_AND_NULLABILITY -> Set.of(CatalogRequest.Part.COLUMNS);
        };
    CatalogRequest request = new CatalogRequest(parts, Set.of(), pattern, List.of());
    CompletableFuture<Catalog> ofB =
        CompletableFuture.supplyAsync(
            () ->
                drivers()
                    .lend(
                        other,
                        a.lease().call(),
                        purpose(),
                        b -> VisibleCatalog.of(b.catalog(request), b)),
            Threads.WORKERS);
    Catalog first = VisibleCatalog.of(a.catalog(request), a);
    // The other side has a time limit of its own.
    Catalog second = a.lease().offTheClock(() -> result(ofB));
    notes.add(
        0,
        Texts.count(TableNames.filter(first, pattern).size(), "table")
            + " in A, "
            + TableNames.filter(second, pattern).size()
            + " in B");
    Stream.concat(first.notes().stream(), second.notes().stream()).distinct().forEach(notes::add);
    SchemaComparison.Result result =
        SchemaComparison.of(first, second, pattern, depth, a.lease()::checkActive);
    List<String> differences = result.differences();
    if (depth != Depth.NAMES_AND_NULLABILITY) {
      notes.add(
          Stream.concat(
                  result.notCompared().stream(), Stream.of(neverCompared(a.engine().family())))
              .collect(Collectors.joining(", ", "not compared: ", "")));
    }
    List<String> lines = new ArrayList<>(List.of("A is " + a.label() + ", B is " + other.label()));
    lines.addAll(differences);
    return report(
        lines,
        differences.isEmpty() ? "no differences" : Texts.count(differences.size(), "difference"),
        notes,
        "pass a pattern",
        a);
  }

  private static Catalog result(CompletableFuture<Catalog> read) {
    try {
      return read.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private static String neverCompared(Family family) {
    return switch (family) {
      case SQL ->
          "comments, privileges, storage settings, column order, names of indexes and constraints";
      case DOCUMENT -> "fields, privileges, sharding, search indexes, names of indexes";
      default ->
          "index settings and analyzers, what aliases point to, templates, pipelines, privileges";
    };
  }

  private static Depth depth(Engine a, Engine b, List<String> notes) {
    Family family = a.family();
    if (family != b.family()) {
      throw new ToolException(
          ErrorKind.WRONG_ENGINE,
          a.name()
              + " and "
              + b.name()
              + " have no structure in common. Use describe_table on each.");
    }
    if (family == Family.SQL && !a.name().equals(b.name())) {
      notes.add("the engines differ, so only names and nullability were compared");
      return Depth.NAMES_AND_NULLABILITY;
    }
    return family == Family.DOCUMENT ? Depth.WITHOUT_COLUMNS : Depth.EVERYTHING;
  }
}

package mcpdb.tool;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import mcpdb.connection.Destination;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Call;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.mask.GuardedSink;
import mcpdb.domain.rows.RowSink;
import mcpdb.format.Report;
import mcpdb.format.Results;

/**
 * A tool that works on one database: the active one, or the one that {@code connection} and {@code
 * database} name for this call.
 */
public abstract class DatabaseScopedTool extends BaseTool {
  private final DriverProvider drivers;

  protected DatabaseScopedTool(
      DriverProvider drivers, String name, String title, String description, Parameter... own) {
    this(drivers, new ToolSpec(name, title, description, ToolSpec.Effect.NONE, own));
  }

  protected DatabaseScopedTool(DriverProvider drivers, ToolSpec own) {
    super(
        new ToolSpec(
            own.name(), own.title(), own.description(), scoped(own.parameters()), own.effect()));
    this.drivers = drivers;
  }

  private static List<Parameter> scoped(List<Parameter> own) {
    List<Parameter> all = new ArrayList<>(own);
    all.add(Parameter.optional("connection", Parameter.Type.STRING, ""));
    all.add(Parameter.optional("database", Parameter.Type.STRING, ""));
    return List.copyOf(all);
  }

  protected abstract Reply run(Arguments arguments, LeasedDriver db);

  @Override
  protected final Reply run(Arguments arguments, Call call) {
    Destination destination =
        drivers.resolve(arguments.text("connection"), arguments.text("database"));
    call.tracer().target(destination.label());
    return drivers.lend(
        destination,
        call,
        purpose(),
        db -> {
          try {
            return run(arguments, db);
          } catch (UnknownNameException e) {
            // Some engines suggest close names of their own.
            throw e.withMessage(HiddenNames.blank(e.getMessage(), db.lease().masks(), e.name()))
                .withHint(NameHints.hint(e, db, arguments.raw("query")));
          }
        });
  }

  protected Lease.Purpose purpose() {
    return Lease.Purpose.READ;
  }

  protected final DriverProvider drivers() {
    return drivers;
  }

  /** The driver as the capability that this tool needs. */
  protected final <T> T need(LeasedDriver db, Class<T> capability) {
    if (!capability.isInstance(db.driver())) {
      throw db.wrongEngine(spec().name());
    }
    return capability.cast(db.driver());
  }

  /** Results capped by the argument {@code capName}, within the operator's ceiling. */
  protected static Results capped(
      Arguments arguments, String capName, int fallback, LeasedDriver db, String otherwise) {
    int ceiling = db.limits().maxRows();
    int rows = Math.min(arguments.number(capName, fallback, 1), ceiling);
    return results(
        db,
        rows,
        rows < ceiling
            ? "raise " + capName + " (up to " + ceiling + "), or " + otherwise
            : otherwise);
  }

  protected static Results results(LeasedDriver db, int rows, String howToGetMore) {
    return new Results(rows, db.limits().maxReplyBytes(), howToGetMore);
  }

  /** Where the user's data goes into a reply. */
  protected static Supplier<RowSink> sinks(Results results, LeasedDriver db) {
    return () -> GuardedSink.of(results.next(), db.limits().masks());
  }

  protected static Reply reply(Results results, LeasedDriver db) {
    return Reply.of(results.render(db.label()));
  }

  /** Lines of prose, and a status line of {@code summary}, the destination and any notes. */
  protected static Reply report(
      List<String> lines, String summary, List<String> notes, String howToNarrow, LeasedDriver db) {
    String status =
        Stream.concat(Stream.of(summary, db.label()), notes.stream()).collect(joining(" · "));
    return Reply.of(Report.render(lines, status, howToNarrow, db.limits().maxReplyBytes()));
  }
}

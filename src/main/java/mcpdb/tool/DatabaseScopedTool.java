package mcpdb.tool;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.Lease;
import mcpdb.domain.Call;
import mcpdb.domain.UnknownNameException;
import mcpdb.format.Report;
import mcpdb.format.Results;

/**
 * A tool that works on one database: the active one, or the one that {@code connection} and {@code
 * database} name for this call.
 */
public abstract class DatabaseScopedTool extends BaseTool {
  private static final List<Parameter> SCOPE =
      List.of(
          Parameter.optional("connection", Parameter.Type.STRING, ""),
          Parameter.optional("database", Parameter.Type.STRING, ""));

  private final DriverProvider drivers;

  protected DatabaseScopedTool(DriverProvider drivers, ToolSpec own) {
    super(
        new ToolSpec(
            own.name(), own.title(), own.description(), scoped(own.parameters()), own.effect()));
    this.drivers = drivers;
  }

  private static List<Parameter> scoped(List<Parameter> own) {
    List<Parameter> all = new ArrayList<>(own);
    all.addAll(SCOPE);
    return List.copyOf(all);
  }

  protected abstract Reply run(Arguments arguments, Lease lease);

  @Override
  protected final Reply run(Arguments arguments, Call call) {
    return drivers.lend(
        drivers.resolve(arguments.text("connection"), arguments.text("database")),
        call,
        lease -> {
          try {
            return run(arguments, lease);
          } catch (UnknownNameException e) {
            throw e.withHint(NameHints.hint(e, lease, arguments.raw("query")));
          }
        });
  }

  protected final DriverProvider drivers() {
    return drivers;
  }

  /** The driver as the capability that this tool needs. */
  protected final <T> T need(Lease lease, Class<T> capability) {
    return lease.as(capability, spec().name());
  }

  /** Results capped by the argument {@code capName}, within the operator's ceiling. */
  protected static Results capped(
      Arguments arguments, String capName, int fallback, Lease lease, String otherwise) {
    int ceiling = lease.limits().maxRows();
    int rows = Math.min(arguments.number(capName, fallback, 1), ceiling);
    return results(
        lease,
        rows,
        rows < ceiling
            ? "raise " + capName + " (up to " + ceiling + "), or " + otherwise
            : otherwise);
  }

  protected static Results results(Lease lease, int rows, String howToGetMore) {
    return new Results(rows, lease.limits().maxReplyBytes(), howToGetMore);
  }

  protected static Reply reply(Results results, Lease lease) {
    return Reply.of(results.render(lease.label()));
  }

  /** Lines of prose, and a status line of {@code summary}, the destination and any notes. */
  protected static Reply report(
      List<String> lines, String summary, List<String> notes, String howToNarrow, Lease lease) {
    String status =
        Stream.concat(Stream.of(summary, lease.label()), notes.stream()).collect(joining(" · "));
    return Reply.of(Report.render(lines, status, howToNarrow, lease.limits().maxReplyBytes()));
  }
}

package mcpdb.tool.connections;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import mcpdb.connection.ConnectionRegistry;
import mcpdb.connection.Destination;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.Profile;
import mcpdb.domain.call.Call;
import mcpdb.domain.call.Limits;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.rows.RowSink;
import mcpdb.format.Results;
import mcpdb.tool.Arguments;
import mcpdb.tool.BaseTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.ToolSpec;
import org.jspecify.annotations.Nullable;

/** {@code list_connections}. */
public final class ListConnectionsTool extends BaseTool {
  private final ConnectionRegistry registry;
  private final DriverProvider drivers;
  private final Limits limits;

  public ListConnectionsTool(ConnectionRegistry registry, DriverProvider drivers, Limits limits) {
    super(
        new ToolSpec(
            "list_connections",
            "List connections",
            "The connections, their engines, and which is active.",
            ToolSpec.Effect.NONE,
            Parameter.optional(
                "check", Parameter.Type.BOOLEAN, "Also try each, and give its version")));
    this.registry = registry;
    this.drivers = drivers;
    this.limits = limits;
  }

  @Override
  protected boolean echoesOthers() {
    return true;
  }

  @Override
  protected Reply run(Arguments arguments, Call call) {
    boolean check = arguments.flag("check");
    String active = registry.activeName();
    // All at once, so that several dead servers cost one connect limit.
    List<CompletableFuture<List<String>>> rows =
        registry.profiles().stream()
            .map(
                profile ->
                    CompletableFuture.supplyAsync(
                        () -> row(profile, profile.name().equals(active), check ? call : null),
                        check ? Threads.WORKERS : Runnable::run))
            .toList();
    Results results = new Results(Integer.MAX_VALUE, limits.maxReplyBytes(), "");
    RowSink sink =
        results.table(
            List.of("name", "engine", "target", "origin", "active", "note"),
            rows.stream().map(CompletableFuture::join));
    try {
      return Reply.of(results.render(registry.resolve("").label()));
    } catch (ToolException e) {
      sink.note(e.getMessage());
      return Reply.of(results.render("none usable is active"));
    }
  }

  private List<String> row(Profile profile, boolean active, @Nullable Call check) {
    String mark = active ? "yes" : "no";
    if (profile.target() == null) {
      return List.of(
          profile.name(), "", "", profile.origin(), mark, "failed to load: " + profile.problem());
    }
    Destination destination = registry.resolve(profile.name());
    String note =
        Stream.of(profile.description(), check == null ? "" : status(destination, check))
            .filter(part -> !part.isEmpty())
            .collect(joining("; "));
    return List.of(
        profile.name(),
        destination.target().engine(),
        destination.target().toString(),
        profile.origin(),
        mark,
        note);
  }

  private String status(Destination destination, Call call) {
    try {
      return "reachable, " + drivers.version(destination, call);
    } catch (ToolException e) {
      return e.reply();
    }
  }
}

package mcpdb.tool.query;

import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.GuardedSink;
import mcpdb.domain.rows.ExportLimits;
import mcpdb.domain.rows.RowSink;
import mcpdb.format.Results;
import mcpdb.format.export.Export;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.ToolSpec;

/** A tool whose rows go into its reply, or with {@code save_as} into a file. */
abstract class SavingTool extends DatabaseScopedTool {
  private static final String SAVE_AS = "save_as";

  /** Enough for a few rows and the whole of each note. */
  private static final int EXCERPT_BYTES = 12_000;

  private final Exports exports;

  SavingTool(
      DriverProvider drivers,
      Exports exports,
      String name,
      String title,
      String description,
      Parameter... own) {
    super(
        drivers,
        new ToolSpec(
            name,
            title,
            description,
            Stream.concat(
                    Stream.of(own),
                    Stream.of(
                        Parameter.optional(
                            SAVE_AS,
                            Parameter.Type.STRING,
                            "Save all rows as name.csv, .jsonl or .xlsx")))
                .toList(),
            exports.folder().isPresent() ? ToolSpec.Effect.SAVES : ToolSpec.Effect.NONE));
    this.exports = exports;
  }

  /**
   * Answers with what {@code read} gives, up to the argument {@code capName}. {@code otherwise}
   * says how to get the rest.
   */
  final Reply answer(
      Arguments arguments,
      LeasedDriver db,
      String capName,
      String otherwise,
      BiConsumer<Lease, Supplier<RowSink>> read) {
    if (!arguments.text(SAVE_AS).isEmpty()) {
      return save(arguments, db, capName, read);
    }
    Results results =
        capped(
            arguments,
            capName,
            Limits.DEFAULT_ROWS,
            db,
            otherwise
                + (exports.folder().isPresent() ? "; save_as writes them all to a file" : ""));
    read.accept(db.lease(), sinks(results, db));
    return reply(results, db);
  }

  private Reply save(
      Arguments arguments,
      LeasedDriver db,
      String capName,
      BiConsumer<Lease, Supplier<RowSink>> read) {
    Path folder =
        exports
            .folder()
            .orElseThrow(
                () ->
                    ToolException.refused(
                        "export is off. To turn it on, the user sets DB_EXPORT_DIR to a folder in this server's environment or .env file, as in DB_EXPORT_DIR=~/db-exports, and restarts it. Until then, leave save_as out."));
    int cap = arguments.number(capName, RowSink.ALL_ROWS, 1);
    Results results =
        new Results(
            cap,
            Math.min(EXCERPT_BYTES, db.limits().maxReplyBytes()),
            "leave " + capName + " out to save them all");
    Limits limits =
        db.limits()
            .withQueryTimeout(exports.limits().timeoutMillis(), ExportLimits.TIMEOUT_SETTING);
    try (Export export =
        new Export(folder, arguments.text(SAVE_AS), exports.limits(), cap, results)) {
      return db.lease()
          .call()
          .lease(
              limits,
              Lease.Purpose.EXPORT,
              lease -> {
                export.save(
                    lease,
                    sinks -> read.accept(lease, () -> GuardedSink.of(sinks.get(), limits.masks())));
                return reply(results, db);
              });
    }
  }
}

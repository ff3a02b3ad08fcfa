package mcpdb.format.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.file.OwnerOnly;
import mcpdb.domain.rows.ExportLimits;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.format.Results;
import org.jspecify.annotations.Nullable;

/** One call's results on their way into one file. The reply gets the first rows of each. */
public final class Export implements AutoCloseable {
  private static final int SHOWN_ROWS = 5;

  private interface Step {
    void run() throws IOException;
  }

  private final ExportFile file;
  private final ExportLimits limits;
  private final int maxRows;
  private final Results reply;
  private final PartFile part;
  private final List<Result> results = new ArrayList<>();
  private final DocumentColumns documentColumns = new DocumentColumns();

  /** Documents wait here until their columns are known. */
  private @Nullable PartFile spool;

  private @Nullable TableWriter writer;
  private int lastStarted;
  private List<String> remarks = List.of();
  private @Nullable ToolException failure;
  private final AtomicLong rowsRead = new AtomicLong();

  /** Refuses a bad name or folder before anything is read. {@code maxRows} caps each result. */
  public Export(Path folder, String name, ExportLimits limits, int maxRows, Results reply) {
    this.file = ExportFile.of(folder, name);
    this.limits = limits;
    this.maxRows = maxRows;
    this.reply = reply;
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder, OwnerOnly.folder());
      }
      PartFile.sweep(folder);
      this.part = new PartFile(folder, limits.maxMegabytes());
    } catch (IOException e) {
      throw file.unwritable(e);
    }
  }

  /**
   * Runs the read, which takes a sink for each of its results before it starts, and publishes the
   * file.
   */
  public void save(Lease lease, Consumer<Supplier<RowSink>> read) {
    lease.call().reportProgress(() -> Texts.count(rowsRead.get(), "row") + " read");
    try {
      read.accept(this::next);
    } catch (ToolException e) {
      // Where a sink has failed, this is only how the engine took being stopped.
      failure = failure == null || lease.isStopped() ? e : failure;
    }
    boolean saved =
        attempt(
            () -> {
              complete(lease);
              part.sync();
              lease.checkActive();
              try {
                part.publish(file.path());
              } catch (FileAlreadyExistsException e) {
                throw file.taken();
              }
            });
    if (!saved) {
      throw requireNonNull(failure).withHint("Nothing was saved.");
    }
  }

  private RowSink next() {
    if (!results.isEmpty() && file.format() != FileFormat.XLSX) {
      throw ToolException.invalid(
          "a "
              + file.format().extension()
              + " file holds one result. Send one statement, or save as .xlsx, where each gets a sheet.");
    }
    Result result = new Result(results.size() + 1);
    results.add(result);
    return result;
  }

  /** A sink must not throw: some drivers would then read the rest of the result to close it. */
  private boolean attempt(Step step) {
    try {
      if (failure == null) {
        step.run();
      }
    } catch (IOException e) {
      failure = file.unwritable(e);
    } catch (ToolException e) {
      failure = e;
    }
    return failure == null;
  }

  private TableWriter writer() throws IOException {
    if (writer == null) {
      writer = file.format().writer(part);
    }
    return writer;
  }

  private void start(int number, List<String> names) throws IOException {
    if (number <= lastStarted) {
      // The driver has begun again on a new connection.
      part.clear();
      writer = null;
      rowsRead.set(0);
    }
    lastStarted = number;
    writer().table(number, names);
  }

  private void document(String json) throws IOException {
    PartFile into = part;
    if (file.format() != FileFormat.JSONL) {
      documentColumns.learn(json);
      if (spool == null) {
        spool = new PartFile(file.folder(), limits.maxMegabytes());
      }
      into = spool;
    }
    into.write(json.getBytes(UTF_8));
    into.write('\n');
  }

  private void complete(Lease lease) throws IOException {
    if (spool != null) {
      start(1, documentColumns.names());
      BufferedReader lines = spool.reread();
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        lease.checkActive();
        documentColumns.write(line, writer());
      }
    }
    remarks = writer().finish();
  }

  @Override
  public void close() {
    part.close();
    if (spool != null) {
      spool.close();
    }
  }

  /** One statement's result. */
  private final class Result implements RowSink {
    private final int number;
    private final RowSink shown;
    private ResultColumn.Type[] types = {};
    private long rows;

    Result(int number) {
      this.number = number;
      this.shown = reply.excerpt(this::status);
    }

    private String status(int rowsShown, String label) {
      String place =
          (results.size() > 1 ? "sheet Result " + number + " of " : "")
              + file.path()
              + " ("
              + Texts.bytes((double) part.size())
              + ")";
      return Texts.count(rows, "row")
          + " saved to "
          + place
          + (rowsShown < rows ? ", the first " + rowsShown + " shown" : "")
          + " · "
          + label
          + (number == results.size() ? Texts.part(" · ", String.join(" · ", remarks)) : "");
    }

    @Override
    public int maxRows() {
      return maxRows;
    }

    @Override
    public void columns(List<ResultColumn> columns) {
      rows = 0;
      types = columns.stream().map(ResultColumn::type).toArray(ResultColumn.Type[]::new);
      shown.columns(columns);
      attempt(() -> start(number, columns.stream().map(ResultColumn::name).toList()));
    }

    @Override
    public boolean row(@Nullable String[] cells) {
      boolean taken = take(() -> writer().row(cells, types));
      // The reply shortens the cells that it is given, so it comes second.
      if (taken && rows <= SHOWN_ROWS) {
        shown.row(cells);
      }
      return taken;
    }

    @Override
    public boolean item(String json) {
      boolean taken = take(() -> document(json));
      if (taken && rows <= SHOWN_ROWS) {
        shown.item(json);
      }
      return taken;
    }

    private boolean take(Step write) {
      if (rows == maxRows && maxRows != ALL_ROWS) {
        more();
        return false;
      }
      rows++;
      rowsRead.lazySet(rowsRead.get() + 1);
      return attempt(write);
    }

    @Override
    public void masked(Collection<String> names) {
      shown.masked(names);
    }

    @Override
    public void more() {
      shown.more();
    }

    @Override
    public void note(String text) {
      shown.note(text);
    }
  }
}

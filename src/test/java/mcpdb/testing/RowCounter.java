package mcpdb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import mcpdb.ApplicationFactory;
import mcpdb.connection.ConnectionUrlParser;
import mcpdb.domain.call.Limits;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Secrets;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.SqlDriver;

/**
 * Streams a whole result without a cap, and prints its columns and its number of rows. It runs in a
 * JVM of its own, so that its heap can be small.
 */
public final class RowCounter implements RowSink {
  private List<ResultColumn> columns = List.of();
  private long rows;

  /** What it prints for this query, in a 32 MB heap. */
  public static String inSmallHeap(String url, String sql) {
    Run run =
        Run.of(
            new ProcessBuilder(
                Jar.JAVA,
                "-Xmx32m",
                "-XX:+UseSerialGC",
                "-cp",
                Jar.PATH + File.pathSeparator + Path.of("target", "test-classes").toAbsolutePath(),
                RowCounter.class.getName(),
                url,
                sql),
            "");
    assertThat(run.status()).as(run.err()).isZero();
    return run.out().strip();
  }

  public static void main(String[] arguments) {
    ConnectionTarget target =
        new ConnectionUrlParser(ApplicationFactory.engines(), new Secrets())
            .parse(arguments[0], "");
    RowCounter counter = new RowCounter();
    try (DatabaseDriver driver =
        ApplicationFactory.engines().of(target).open(target, Calls.settings())) {
      ((SqlDriver) driver)
          .query(
              Calls.unwatched(Limits.DEFAULT.withQueryTimeout(120_000)),
              arguments[1],
              () -> counter);
    }
    System.out.println(
        counter.columns.stream().map(ResultColumn::type).toList() + " " + counter.rows);
  }

  @Override
  public int maxRows() {
    return ALL_ROWS;
  }

  @Override
  public void columns(List<ResultColumn> header) {
    columns = header;
    rows = 0;
  }

  @Override
  public boolean row(String[] cells) {
    rows++;
    return true;
  }

  @Override
  public boolean item(String json) {
    throw new AssertionError("a SQL result has no items");
  }

  @Override
  public void masked(Collection<String> names) {
    throw new AssertionError("nothing is masked");
  }

  @Override
  public void more() {
    throw new AssertionError("there is no cap");
  }

  @Override
  public void note(String text) {}
}

package mcpdb.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import mcpdb.engine.sql.PastLayerOne;
import mcpdb.testing.Request;
import mcpdb.testing.SharedData;
import mcpdb.testing.Urls;
import mcpdb.validation.sql.SqlSyntax;

/**
 * A SQL engine's test server. Its main database holds {@code people(id, name)}, {@code t(id, v)},
 * {@code big} with a million rows, and {@code user_info} with the comment 用户信息表.
 */
public abstract class SqlDatabase implements TestDatabase {
  private static final AtomicInteger CREATED = new AtomicInteger();

  private final String dialect;
  private final SqlSyntax syntax;
  private String url;

  protected SqlDatabase(String dialect, SqlSyntax syntax) {
    this.dialect = dialect;
    this.syntax = syntax;
  }

  /** As the files of cases name it. */
  public final String dialect() {
    return dialect;
  }

  public final SqlSyntax syntax() {
    return syntax;
  }

  /** Makes an empty database, and returns an administrator's URL for it. */
  protected abstract String create(String name);

  /** A plain connection to such a URL, which can write and takes several statements at once. */
  public abstract Connection connect(String databaseUrl) throws SQLException;

  protected abstract void seed(String databaseUrl);

  /** A table expression with one column {@code n}, from 1 to {@code count}. */
  public abstract String series(int count);

  /** Expressions, and the cell that each must give. */
  public abstract Map<String, String> exactValues();

  /**
   * A query over {@code big} that fails, or never ends, if it is read far beyond its first rows.
   */
  public abstract String failsIfReadToTheEnd();

  /** Writes that the engine itself must stop, each with a part of its error. */
  public abstract Map<String, String> writesForLayerTwo();

  /** Writes that the engine runs, and that only the rollback undoes. */
  protected List<String> writesThatAreRolledBack() {
    return List.of();
  }

  @Override
  public final synchronized String url() {
    if (url == null) {
      String created = fresh();
      seed(created);
      url = created;
    }
    return url;
  }

  /** A new, empty database. */
  public final String fresh() {
    return create("test_" + ProcessHandle.current().pid() + "_" + CREATED.incrementAndGet());
  }

  /** A new database with these statements run in it. */
  public final String fresh(String... statements) {
    String created = fresh();
    execute(created, statements);
    return created;
  }

  public void execute(String databaseUrl, String... statements) {
    try (Connection connection = connect(databaseUrl);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        // A file's driver runs several statements only as an update, which others refuse for one
        // that gives rows.
        if (Urls.target(databaseUrl).isFile()) {
          statement.executeUpdate(sql);
        } else {
          statement.execute(sql);
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Every cell of a result, row by row. */
  public final List<String> cells(String databaseUrl, String sql) {
    try (Connection connection = connect(databaseUrl);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> cells = new ArrayList<>();
      while (rows.next()) {
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          cells.add(rows.getString(i));
        }
      }
      return cells;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Request smallRead() {
    return Request.query("select name from people where id = 1");
  }

  @Override
  public Request bigRead() {
    return Request.query("select * from big");
  }

  @Override
  public List<Request> writes() {
    return SharedData.cases("refused", dialect()).stream().map(Request::query).toList();
  }

  @Override
  public void writePastLayerOne() {
    writesForLayerTwo()
        .forEach(
            (sql, error) -> {
              assertThat(error).as(sql).isNotBlank();
              assertThat(pastLayerOne(sql)).as(sql).contains(error);
            });
    Object before = fingerprint();
    for (String sql : writesThatAreRolledBack()) {
      assertThat(pastLayerOne(sql)).as(sql).doesNotContain("Refused", "Query failed");
      assertThat(fingerprint()).as(sql).isEqualTo(before);
    }
  }

  private String pastLayerOne(String statements) {
    return PastLayerOne.run(url(), statements.split(" ;; ", -1));
  }
}

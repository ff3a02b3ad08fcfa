package mcpdb.contract;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.testing.Urls;
import mcpdb.validation.sql.SqlSyntax;

/** A SQL database on a server that has accounts and a list of its sessions. */
public abstract class HostedSqlDatabase extends SqlDatabase {
  protected static final String READER = "reader_" + ProcessHandle.current().pid();

  protected HostedSqlDatabase(String dialect, SqlSyntax syntax) {
    super(dialect, syntax);
  }

  /** An administrator's URL. */
  protected abstract String server();

  /** Without the login. */
  protected abstract String jdbcUrl(ConnectionTarget target);

  /** A query that gives one cell for each running {@link #slowRead}. */
  protected abstract String slowReadSessions();

  @Override
  protected String create(String name) {
    execute(server(), "create database " + name);
    return Urls.withDatabase(server(), name);
  }

  @Override
  public final Connection connect(String url) throws SQLException {
    ConnectionTarget target = Urls.target(url);
    return DriverManager.getConnection(
        jdbcUrl(target), target.user(), target.credential().current().reveal());
  }

  @Override
  public Optional<String> readerUrl() {
    return Optional.of(Urls.withLogin(url(), READER, READER_PASSWORD));
  }

  @Override
  public final Optional<Integer> slowReadsRunning() {
    return Optional.of(cells(url(), slowReadSessions()).size());
  }
}

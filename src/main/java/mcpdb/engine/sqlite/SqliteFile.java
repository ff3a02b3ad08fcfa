package mcpdb.engine.sqlite;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import mcpdb.engine.jdbc.SessionFactory;
import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.SqlDialect;
import mcpdb.engine.sql.SqlResources;
import mcpdb.validation.mask.Protections;
import mcpdb.validation.sql.Mention;
import mcpdb.validation.sql.ReadOnlyQueryValidator;
import mcpdb.validation.sql.SqlSyntax;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;

/** Opens a SQLite file, or the built-in sample. */
final class SqliteFile implements SqlDialect, SessionFactory<SqliteSession> {
  private static final SqlResources RESOURCES = new SqlResources(SqliteFile.class, "");

  private final ConnectionTarget target;
  private final @Nullable Path file;

  SqliteFile(ConnectionTarget target) {
    this.target = target;
    this.file = target.equals(SqliteEngine.SAMPLE) ? null : Path.of(target.database());
  }

  @Override
  public SqlSyntax syntax() {
    return SqliteSyntax.SYNTAX;
  }

  @Override
  public SqlResources resources() {
    return RESOURCES;
  }

  @Override
  public Protections protections() {
    return Protections.of(
        "",
        "sqlite_stat4.sample sqlite_stat3.sample",
        Map.of(),
        ".*\\.sqlite_\\w+",
        "sqlite_dbpage|sqlite_dbdata|sqlite_stmt|fts.*(vocab|aux)");
  }

  /** A file holds no functions, so only views stand behind its names. */
  @Override
  public Definitions definitions() {
    return (reader, lease, mentions) ->
        Definitions.each(
            reader,
            lease,
            mentions.stream().filter(mention -> mention.kind() == Mention.Kind.TABLE).toList(),
            mention -> Map.entry(RESOURCES.get("view"), List.of(mention.name())));
  }

  @Override
  public SqliteSession open() throws SQLException {
    if (file != null && !Files.isRegularFile(file)) {
      throw Connecting.cannotConnect(
          "there is no database file at "
              + file
              + ". A relative path starts at the server's working folder; write sqlite:///absolute/path.");
    }
    TemporaryFiles.loadLibrary();
    Object identity = identity();
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(file != null);

    config.setGetGeneratedKeys(false);
    SQLiteConnection connection =
        (SQLiteConnection)
            config.createConnection("jdbc:sqlite:" + (file == null ? ":memory:" : file.toUri()));
    try (Statement statement = connection.createStatement()) {
      if (file == null) {
        statement.executeUpdate(RESOURCES.get("sample_shop"));
      }
      // A read-only open still lets ATTACH and VACUUM INTO create files.
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
      connection.setLimit(
          SQLiteLimits.SQLITE_LIMIT_SQL_LENGTH, 4 * ReadOnlyQueryValidator.MAX_CHARACTERS);
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, ResourceWatch.MAX_VALUE_BYTES);
      statement.execute("PRAGMA query_only = 1");
      // Opening reads nothing, so this is what finds a file that is no database.
      statement.execute("PRAGMA schema_version");
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    // Now the driver reports the sample, too, as read-only, which is what the pool expects.
    connection.getDatabase().getConfig().setReadOnly(true);
    return new SqliteSession(
        connection,
        () -> identity().equals(identity),
        () -> file == null ? 0 : file.toFile().length());
  }

  /**
   * Changes when the file is replaced, after which an open connection would go on showing its old
   * rows.
   */
  Object identity() {
    try {
      return file == null
          ? ""
          : requireNonNullElse(Files.readAttributes(file, BasicFileAttributes.class).fileKey(), "");
    } catch (IOException e) {
      return "gone";
    }
  }

  @Override
  public ToolException failure(SQLException cause) {
    return Connecting.cannotConnect(
        "the database "
            + target
            + " cannot be opened: "
            + SqliteSession.message(cause)
            + ". Check the path and the file's permissions.");
  }
}

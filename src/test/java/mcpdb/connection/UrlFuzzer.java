package mcpdb.connection;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import java.util.List;
import mcpdb.ApplicationFactory;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Secrets;
import mcpdb.driver.EngineCatalog;

/** A Jazzer target: any text is read, or turned down with a worded error. */
public final class UrlFuzzer {
  private static final EngineCatalog ENGINES = ApplicationFactory.engines();

  /** How the forms that are no URL begin. */
  static final List<String> STARTS =
      List.of(
          "",
          "host=",
          "host=h ",
          "Server=",
          "Server=h;",
          "Host=h;Port=5432;",
          "Data Source=",
          "u:p@tcp(",
          "u@tcp(h)/",
          "h:6379,",
          "psql ",
          "file:",
          "/",
          "http://",
          "unix://",
          "redis-sentinel://",
          "jdbc:jtds:sqlserver://",
          "pgsql:host=",
          "postgres://%2F",
          "postgres://?host=",
          "mysql://?port=");

  private UrlFuzzer() {}

  public static void fuzzerTestOneInput(FuzzedDataProvider data) {
    check(
        (data.consumeBoolean() ? data.pickValue(ENGINES.schemes()) + "://" : data.pickValue(STARTS))
            + data.consumeRemainingAsString());
  }

  static void check(String url) {
    try {
      ConnectionTarget target = new ConnectionUrlParser(ENGINES, new Secrets()).parse(url, "");
      // A host goes into drivers' own URLs, where any of these would start an option or another
      // host.
      if (target.endpoints().stream()
          .anyMatch(endpoint -> endpoint.host().matches("(?s).*[/?&;@,=\\s(].*"))) {
        throw new AssertionError(url);
      }
    } catch (ToolException e) {
      if (e.kind() != ErrorKind.INVALID_ARGUMENT && e.kind() != ErrorKind.REFUSED) {
        throw new AssertionError(url, e);
      }
    }
  }
}

package mcpdb.engine.sql;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import mcpdb.ApplicationFactory;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.DatabaseDriver;
import mcpdb.format.Results;
import mcpdb.testing.Calls;
import mcpdb.testing.Urls;
import mcpdb.validation.sql.Preamble;
import mcpdb.validation.sql.SqlStatement;

/** Hands statements to a SQL driver as if the validator had passed them. */
public final class PastLayerOne {
  private PastLayerOne() {}

  /** The error's text, or else the reply's. */
  public static String run(String url, String... statements) {
    return run(Calls.started(), url, statements);
  }

  public static String run(Lease lease, String url, String... statements) {
    ConnectionTarget target = Urls.target(url);
    try (DatabaseDriver driver =
        ApplicationFactory.engines().of(target).open(target, Calls.settings())) {
      Results results = new Results(100, 10_000, "");
      ((SqlEngineDriver) driver)
          .execute(
              lease,
              Arrays.stream(statements)
                  .map(sql -> new SqlStatement(sql, List.of(), Set.of(), false, Preamble.NONE))
                  .toList(),
              results::next);
      return String.join("\n", results.render("unchecked"));
    } catch (ToolException e) {
      return e.reply();
    }
  }
}

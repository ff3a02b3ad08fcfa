package mcpdb.engine.sqlserver;

import java.util.Optional;
import java.util.regex.Pattern;
import mcpdb.driver.Rules;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlReader;

/** The health of SQL Server. */
record SqlServerHealth(SqlReader reader) implements SqlHealth {
  private static final Rules RULES = new Rules(SqlServerHealth.class, "health/rules.txt");
  private static final Pattern DENIED = Pattern.compile("\\[(229|262|297|300|371|916|15562)]");

  @Override
  public Optional<Rules> rules() {
    return Optional.of(RULES);
  }

  @Override
  public String remedy(String right, String failure) {
    return !DENIED.matcher(failure).find()
        ? ""
        : right.equals("definition")
            ? "GRANT VIEW DEFINITION TO <this account>;"
            : "In master (on Azure SQL Database, VIEW DATABASE STATE in this database):\nGRANT VIEW SERVER STATE TO <this login>;";
  }

  @Override
  public boolean keepsToOneDatabase() {
    return true;
  }
}

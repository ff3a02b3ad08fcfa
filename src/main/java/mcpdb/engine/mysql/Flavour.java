package mcpdb.engine.mysql;

import mcpdb.engine.sql.SqlResources;

/** The two servers that speak this protocol, and the statements of each. */
enum Flavour {
  MYSQL("", "performance_schema.global_status"),
  MARIADB("mariadb", "information_schema.global_status");

  private static final String SYSTEM =
      "('information_schema', 'performance_schema', 'mysql', 'sys')";

  /**
   * {@code {scope X}}: the database X is the one in use, one that a requested name is qualified
   * with, or, when none is in use, any of the users'. Both servers fold the constant parts away,
   * and then look into one database only.
   */
  private static final String SCOPE =
      "($1 = DATABASE() OR DATABASE() IS NULL AND $1 NOT IN " + SYSTEM + " OR {schemas $1})";

  /** {@code {own X}}: the same, for statements that no request filters. */
  private static final String OWN =
      "($1 = DATABASE() OR DATABASE() IS NULL AND $1 NOT IN " + SYSTEM + ")";

  /** The account in use, as the tables of privileges spell it. */
  private static final String GRANTEE =
      "CONCAT('''', LEFT(CURRENT_USER(), CHAR_LENGTH(CURRENT_USER()) - CHAR_LENGTH(SUBSTRING_INDEX(CURRENT_USER(), '@', -1)) - 1), '''@''', SUBSTRING_INDEX(CURRENT_USER(), '@', -1), '''')";

  @SuppressWarnings("ImmutableEnumChecker") // It only remembers the files that it has read.
  private final SqlResources resources;

  Flavour(String variant, String statusTable) {
    SqlResources parts = new SqlResources(Flavour.class, variant);
    resources =
        new SqlResources(
            Flavour.class,
            variant,
            sql ->
                sql.replace("{checks}", parts.get("checks"))
                    .replace("{column source}", parts.get("column_source"))
                    .replace("{grantee}", GRANTEE)
                    .replaceAll("\\{scope ([^}]+)}", SCOPE)
                    .replaceAll("\\{own ([^}]+)}", OWN)
                    .replace("{system}", SYSTEM)
                    .replace("{status}", statusTable));
  }

  SqlResources resources() {
    return resources;
  }
}

package mcpdb.connection;

import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;

/** Where one call goes: a profile, and one database on its server. */
public record Destination(Profile profile, ConnectionTarget target) {
  private static final String FILE_DATABASE = "main";

  /** Another database on the same server; this one if the name is empty. */
  public Destination withDatabase(String database) {
    if (database.isEmpty() || database.equals(database())) {
      return this;
    }
    if (target.isFile()) {
      throw ToolException.notFound(
          "a file holds the one database " + FILE_DATABASE + ". Open another file with connect.");
    }
    if (database.chars().anyMatch(Character::isISOControl)) {
      throw ToolException.invalid("database holds a control character.");
    }
    return new Destination(profile, target.withDatabase(database));
  }

  public String database() {
    return target.isFile() ? FILE_DATABASE : target.database();
  }

  /** How status lines name it. */
  public String label() {
    return profile.name()
        + (database().isEmpty() ? "" : "/" + database())
        + (profile.origin().equals(Profile.SAMPLE) ? " (sample data)" : "");
  }
}

package mcpdb.engine.sql;

import java.util.List;
import mcpdb.driver.Engine;
import mcpdb.driver.Family;

/** What the descriptors of the SQL engines share. */
public abstract class SqlEngine implements Engine {
  private final String name;
  private final List<String> schemes;

  protected SqlEngine(String name, List<String> schemes) {
    this.name = name;
    this.schemes = schemes;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final Family family() {
    return Family.SQL;
  }

  @Override
  public final List<String> schemes() {
    return schemes;
  }
}

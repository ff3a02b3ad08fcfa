package mcpdb.tool;

import java.util.List;

/** How a tool presents itself. */
public record ToolSpec(
    String name, String title, String description, List<Parameter> parameters, Effect effect) {
  /** What a call changes. None changes a database. */
  public enum Effect {
    NONE,
    /** May add a file to the export folder. */
    SAVES,
    /** Changes which connection later calls go to. */
    SWITCHES,
    /** Does so too, and reaches a server that the caller names. */
    CONNECTS
  }

  public ToolSpec(
      String name, String title, String description, Effect effect, Parameter... parameters) {
    this(name, title, description, List.of(parameters), effect);
  }
}

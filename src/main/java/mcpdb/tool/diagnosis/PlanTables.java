package mcpdb.tool.diagnosis;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.plan.QueryShape;
import mcpdb.driver.Explainer;
import mcpdb.tool.TableLookup;

/** The tables that one call's statements name. Each is read from the catalog once. */
final class PlanTables implements Explainer.Tables {
  private final LeasedDriver db;
  private final Set<TableName> asked = new HashSet<>();
  private final Map<TableName, Table> known = new HashMap<>();

  private final String statements;

  PlanTables(LeasedDriver db, String statements) {
    this.db = db;
    this.statements = statements;
  }

  @Override
  public Map<TableName, Table> find(Collection<TableName> names) {
    known.putAll(
        TableLookup.each(
            db,
            names.stream().filter(name -> !asked.contains(name)).distinct().toList(),
            statements,
            Set.of(CatalogRequest.Part.COLUMNS, CatalogRequest.Part.INDEXES)));
    asked.addAll(names);
    Map<TableName, Table> found = new LinkedHashMap<>();
    names.forEach(name -> found.compute(name, (same, absent) -> known.get(name)));
    return found;
  }

  /** By the shape's keys. */
  Map<String, Table> of(QueryShape shape) {
    Map<TableName, Table> found = find(shape.tables().values());
    Map<String, Table> tables = new LinkedHashMap<>();
    shape.tables().forEach((key, name) -> tables.compute(key, (same, absent) -> found.get(name)));
    return tables;
  }
}

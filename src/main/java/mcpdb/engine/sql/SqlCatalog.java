package mcpdb.engine.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Gap;
import mcpdb.domain.error.ToolException;

/**
 * Reads a {@link Catalog} from an engine's resources, in one round trip however many tables there
 * are. A row has {@code table_schema} and {@code table_name}. A column that does not apply is left
 * out, and so is a file. Rows that have an order come in it, or give their {@code position}. {@link
 * CatalogFilters} explains the marks.
 *
 * <ul>
 *   <li>{@code tables}: default_schema, kind, estimated_rows, comment
 *   <li>{@code columns}: name, type, is_nullable, default_value, extra, comment, enum_labels (a
 *       JSON array), is_unreadable, is_unordered, is_omitted
 *   <li>{@code indexes}, a row for each key: name, key_name, is_descending, key_collation,
 *       operator_class, nulls_place, is_primary, is_unique, nulls_not_distinct, method, predicate,
 *       extra, is_constraint, is_invalid
 *   <li>{@code foreign_keys}, a row for each column: name, column_name, to_schema, to_table,
 *       to_column, on_delete, on_update, extra. A row without a column may lead, to give the
 *       actions.
 *   <li>{@code details}: name ({@code check}, or that of a property such as {@code definition}),
 *       value
 *   <li>{@code policies}: more details, from a table that the account may lack the right to read
 *   <li>{@code context}: name, value
 *   <li>{@code objects}: default_schema, kind, arguments, summary, comment, definition. A row with
 *       a position adds one argument.
 *   <li>{@code gaps}, without a table: subject, kinds (apart by commas), lacks
 *   <li>{@code version} gives one value, and {@code databases}: name, is_system, detail
 * </ul>
 */
final class SqlCatalog {
  /** The files. */
  enum Source {
    TABLES,
    COLUMNS,
    INDEXES,
    FOREIGN_KEYS,
    DETAILS,
    POLICIES,
    CONTEXT,
    OBJECTS,
    GAPS;

    String file() {
      return name().toLowerCase(Locale.ROOT);
    }

    boolean isWanted(CatalogRequest request) {
      return switch (this) {
        case TABLES -> true;
        case POLICIES ->
            request.wants(CatalogRequest.Part.DETAILS)
                && request.wants(CatalogRequest.Part.OBJECTS);
        case GAPS -> request.wants(CatalogRequest.Part.OBJECTS);
        case CONTEXT -> request.wants(CatalogRequest.Part.CONTEXT) && !request.names().isEmpty();
        default -> request.wants(CatalogRequest.Part.valueOf(name()));
      };
    }
  }

  private SqlCatalog() {}

  static Catalog read(SqlReader reader, Lease lease, CatalogRequest request) {
    SqlResources resources = reader.resources(lease);
    List<Source> sources =
        Arrays.stream(Source.values())
            .filter(source -> source.isWanted(request) && resources.find(source.file()).isPresent())
            .toList();
    CatalogRows rows = new CatalogRows();
    try {
      read(reader, lease, request, sources, rows);
    } catch (ToolException e) {
      if (!sources.contains(Source.POLICIES)
          || !String.valueOf(e.getMessage()).contains("policies")) {
        throw e;
      }
      read(
          reader,
          lease,
          request,
          sources.stream().filter(source -> source != Source.POLICIES).toList(),
          rows);
      rows.add(new Gap("row policies", List.of("policy"), "the right to read them"));
    }
    return rows.build(lease::checkActive);
  }

  private static void read(
      SqlReader reader,
      Lease lease,
      CatalogRequest request,
      List<Source> sources,
      CatalogRows into) {
    SqlDialect dialect = reader.dialect();
    List<Read> reads = new ArrayList<>();
    for (Source source : sources) {
      List<String> binds = new ArrayList<>();
      String sql = CatalogFilters.fill(dialect.resources().get(source.file()), request, binds);
      reads.add(
          Read.catalog(
              sql,
              binds,
              rows -> {
                into.clear(source);
                rows.forEach(row -> into.add(source, row));
              }));
    }
    reader.run(
        lease,
        dialect
            .packsAsText()
            .filter(asText -> reads.size() > 1)
            .map(
                asText ->
                    List.of(
                        PackedReads.of(
                            reads,
                            dialect.syntax(),
                            asText,
                            rows -> {
                              sources.forEach(into::clear);
                              rows.forEach(
                                  row -> into.add(sources.get(row.getKey()), row.getValue()));
                            })))
            .orElse(reads));
  }
}

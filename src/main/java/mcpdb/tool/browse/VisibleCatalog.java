package mcpdb.tool.browse;

import java.util.function.UnaryOperator;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.mask.Masks;
import mcpdb.tool.HiddenNames;

/**
 * Takes hidden tables out of the places where other things name them: sources, triggers, policies
 * and lists of partitions or views.
 */
final class VisibleCatalog {
  private VisibleCatalog() {}

  static Catalog of(Catalog catalog, LeasedDriver db) {
    Masks masks = db.lease().masks();
    if (masks.hidden().isEmpty()) {
      return catalog;
    }
    UnaryOperator<String> blank =
        text -> {
          db.lease().checkActive();
          return HiddenNames.blank(text, masks, "");
        };
    return catalog
        .withObjects(
            catalog.objects().stream()
                .filter(
                    object ->
                        !masks.hides(catalog.qualified(object.name()))
                            && blank.apply(object.name().name()).equals(object.name().name()))
                .toList())
        .mapDefinitions(blank);
  }
}

package mcpdb.engine.mongodb;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.Glob;
import mcpdb.validation.document.MaskedPaths;

/** What is masked or hidden in one database: by the operator, and because it is a credential. */
record Protection(Masks masks, String database) {
  static final String PROFILE = "system.profile";

  /** Globs of namespaces, with the paths that hold credentials there. */
  private static final Map<String, List<String>> STORES =
      Map.of(
          "admin.system.*users",
          List.of("credentials"),
          "admin.tempusers",
          List.of("credentials"),
          "admin.system.keys",
          List.of("key"),
          "config.external_validation_keys",
          List.of("key"),
          "*.__keyVault",
          List.of("keyMaterial"),
          "local.oplog.rs",
          List.of("o.*credentials*", "o.key", "o.applyOps.o.key", "o.*keyMaterial"),
          "*." + PROFILE,
          List.of("*.pwd", "*password", "*passwd", "*secret"));

  /**
   * These hold copies of other collections' documents, names or commands, in forms of their own.
   */
  private static final Pattern COPIES =
      Pattern.compile(
          "(local|config)\\..*|[^.]*\\.system\\.(?!(users|keys|roles|version|js)$|buckets\\.).*");

  private static final String BUCKETS = "system.buckets.";

  static Protection of(Commands commands) {
    return new Protection(commands.lease().masks(), commands.database());
  }

  private static String owner(String collection) {
    return collection.startsWith(BUCKETS) ? collection.substring(BUCKETS.length()) : collection;
  }

  boolean hides(String collection) {
    return masks.hides(new TableName(database, collection))
        || masks.hides(new TableName(database, owner(collection)));
  }

  MaskedPaths paths(String collection) {
    String namespace = database + "." + collection;
    if ((masks.hasRules() && COPIES.matcher(namespace).matches())
        || (collection.startsWith(BUCKETS) && !paths(owner(collection)).isEmpty())) {
      return MaskedPaths.of(Stream.of("*"));
    }
    return MaskedPaths.of(
        Stream.concat(
            masks.columnsOf(new TableName(database, collection)).stream().map(Glob::pattern),
            STORES.entrySet().stream()
                .filter(store -> new Glob(store.getKey()).matches(namespace))
                .flatMap(store -> store.getValue().stream())));
  }
}

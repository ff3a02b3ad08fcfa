package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.names;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import mcpdb.domain.catalog.Database;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Connecting;
import org.bson.BsonDocument;

/** Lists the databases, and the collections of one. */
record MongoCatalog(Commands commands) {
  private static final Set<String> SYSTEM_DATABASES = Set.of("admin", "config", "local");

  List<Database> databases() {
    BsonDocument command = doc("listDatabases", 1, "nameOnly", true, "authorizedDatabases", true);
    return commands.admin().ask(command).findValuesAsText("name").stream()
        .sorted()
        .map(name -> new Database(name, SYSTEM_DATABASES.contains(name), ""))
        .toList();
  }

  /** MongoDB treats a misspelt database as an empty one. */
  void requireDatabase() {
    try {
      List<String> known = databases().stream().map(Database::name).toList();
      String name = commands.target().database();
      if (!name.isEmpty() && !SYSTEM_DATABASES.contains(name) && !known.contains(name)) {
        throw Connecting.unknownDatabase(commands.target());
      }
    } catch (MongoFailures.Denied e) {
      // Some hosted services let an account use its database, yet list none.
    }
  }

  /** Those of these names, or all but the system's if there is none. */
  List<CollectionInfo> collections(List<String> names) {
    BsonDocument filter = names.isEmpty() ? doc() : doc("name", doc("$in", names));
    BsonDocument command = doc("listCollections", 1, "filter", filter);
    List<JsonNode> entries;
    try {
      entries = commands.list(command);
    } catch (MongoFailures.Denied e) {
      // An account with rights on single collections may ask for their names, and no more.
      command.putAll(doc("nameOnly", true, "authorizedCollections", true));
      JsonNode reply = commands.ask(command);
      entries = reply.at("/cursor/firstBatch").valueStream().toList();
    }
    if (entries.isEmpty() && names.isEmpty()) {
      requireDatabase();
    }
    List<CollectionInfo> listed = entries.stream().map(CollectionInfo::of).toList();
    listed.forEach(commands.views()::note);
    return listed.stream()
        .filter(each -> !names.isEmpty() || !each.isSystem())
        .filter(each -> !Protection.of(commands).hides(each.name()))
        .sorted(Comparator.comparing(CollectionInfo::name))
        .toList();
  }

  CollectionInfo require(String name) {
    List<CollectionInfo> found = collections(List.of(name));
    if (found.isEmpty()) {
      throw unknown(name);
    }
    return found.get(0);
  }

  ToolException unknown(String name) {
    String message =
        "the database " + commands.database() + " has no collection " + Texts.brief(name, 255);
    return new UnknownNameException(
        ErrorKind.NOT_FOUND, message + ".", UnknownNameException.Subject.TABLE, name);
  }
}

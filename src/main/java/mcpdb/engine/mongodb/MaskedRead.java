package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.validation.document.MaskedUses.each;
import static mcpdb.validation.document.MaskedUses.members;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.Texts;
import mcpdb.validation.document.MaskedPaths;
import mcpdb.validation.document.MaskedUses;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites one read so that each collection in it is masked where it is read. A view that reaches a
 * protected collection is replaced by its definition.
 */
final class MaskedRead {
  private static final String JOINING = "Joining on";

  /** Joined in place of a hidden collection, which then behaves exactly as a missing one. */
  private static final String MISSING = "no such collection";

  /** As a first stage, these give something other than the collection's documents. */
  private static final Set<String> OTHER_SOURCES =
      Set.of("$collStats", "$indexStats", "$listCatalog", "$listSearchIndexes", "$documents");

  /** The other kinds of {@code $meta} include the keys of the index that was used. */
  private static final Pattern HARMLESS_META = Pattern.compile(".*[sS]core|geoNear.*|randVal");

  /** A pipeline on a collection, and what is masked in its results. */
  private record Read(String collection, List<BsonValue> stages, MaskedPaths masked) {}

  private final Commands commands;
  private final Protection protection;
  private final Map<String, BsonDocument> listed;
  private boolean masks;

  private MaskedRead(Commands commands, Map<String, BsonDocument> listed) {
    this.commands = commands;
    this.protection = Protection.of(commands);
    this.listed = listed;
  }

  /** {@code listed} has the entry of listCollections for each view that the read reaches. */
  static BsonDocument of(
      Commands commands, BsonDocument command, Map<String, BsonDocument> listed) {
    if (command.get("explain") instanceof BsonDocument inner) {
      return with(command, "explain", of(commands, inner, listed));
    }
    return command.isString("find") || command.isString("aggregate")
        ? new MaskedRead(commands, listed).rewrite(command)
        : command;
  }

  private static BsonDocument with(BsonDocument document, String key, BsonValue value) {
    BsonDocument copy = new BsonDocument();
    copy.putAll(document);
    return copy.append(key, value);
  }

  private BsonDocument rewrite(BsonDocument command) {
    String name = command.getString(command.getFirstKey()).getValue();
    if (!listed.containsKey(name)) {
      // MongoDB would read a misspelt collection as an empty one. A hidden one is never listed, so
      // it fails in the same way.

      throw new MongoCatalog(commands).unknown(name);
    }
    MaskedUses uses = new MaskedUses(protection.paths(name));
    boolean find = command.containsKey("find");
    if (find
        && !isViewOfProtected(name)
        && (uses.root().isEmpty() || stored(name).leavesOutMasked(command))) {
      return command;
    }
    Read read = read(name, find ? FindStages.of(command) : command.getArray("pipeline"), uses);
    BsonDocument sent =
        Documents.aggregate(
            read.collection(),
            read.stages().stream().map(stage -> UseCheck.within(stage, uses.undecided())).toList());
    if (masks) {
      checkMeta(sent);
    }
    BsonValue natural = members(command.get("sort")).get("$natural");
    sent.putAll(
        doc(
            "cursor",
            command.get("cursor", find ? doc() : null),
            "collation",
            command.get("collation"),
            "hint",
            natural == null ? null : doc("$natural", natural)));
    return sent;
  }

  private static void checkMeta(BsonValue value) {
    if (members(value).get("$meta") instanceof BsonString kind
        && !HARMLESS_META.matcher(kind.getValue()).matches()) {
      throw Masks.unanalysable(
          "$meta " + Texts.brief(kind.getValue(), 40) + " comes from the stored document");
    }
    (value instanceof BsonArray array ? array : members(value).values())
        .forEach(MaskedRead::checkMeta);
  }

  private MaskedSource stored(String name) {
    return new MaskedSource(commands, name, protection.paths(name));
  }

  private BsonDocument options(String name) {
    return members(members(listed.get(name)).get("options"));
  }

  private boolean isViewOfProtected(String name) {
    return Views.reached(members(listed.get(name)))
        .anyMatch(
            other ->
                protection.hides(other)
                    || !protection.paths(other).isEmpty()
                    || isViewOfProtected(other));
  }

  private Read read(String name, List<BsonValue> stages, MaskedUses outer) {
    if (!stages.isEmpty()
        && !isViewOfProtected(name)
        && OTHER_SOURCES.contains(stages.get(0).asDocument().getFirstKey())) {
      return then(new Read(name, List.of(), MaskedPaths.NONE), stages, outer);
    }
    MaskedPaths own = protection.paths(name);
    masks |= !own.isEmpty();
    if (!isViewOfProtected(name)) {
      if (own.isEmpty()) {
        return then(new Read(name, List.of(), own), stages, outer);
      }
      MaskedSource.Split split = stored(name).split(stages, outer.on(own));
      return then(new Read(name, split.masking(), own), split.rest(), outer);
    }
    Read view = view(name, outer);
    List<BsonValue> masking = new ArrayList<>(view.stages());
    if (!own.isEmpty()) {
      masking.add(stored(name).mask().stage(List.of()));
    }
    return then(new Read(view.collection(), masking, view.masked().and(own)), stages, outer);
  }

  private Read view(String name, MaskedUses outer) {
    String base = options(name).getString("viewOn").getValue();
    if (Views.reached(members(listed.get(name))).anyMatch(protection::hides)) {
      throw Masks.unanalysable("the view " + name + " reads a hidden collection");
    }
    if (!Objects.equals(options(name).get("collation"), options(base).get("collation"))) {
      throw Masks.unanalysable("the view " + name + " has a collation other than that of " + base);
    }
    try {
      return read(
          base,
          each(options(name).get("pipeline")),
          new MaskedUses(MaskedPaths.NONE, Map.of(), outer.undecided()));
    } catch (ToolException e) {
      throw e.kind() == ErrorKind.REFUSED
          ? ToolException.refused("view " + name + " → " + e.getMessage())
          : e;
    }
  }

  private Read then(Read start, List<BsonValue> stages, MaskedUses outer) {
    List<BsonValue> sent = new ArrayList<>(start.stages());
    MaskedPaths masked = start.masked();
    for (BsonValue stage : stages) {
      String name = stage.asDocument().getFirstKey();
      BsonValue body = stage.asDocument().get(name, BsonNull.VALUE);
      MaskedUses uses = outer.on(masked);
      switch (name) {
        case "$lookup", "$unionWith" -> masked = join(name, body, uses, sent);
        case "$graphLookup" -> masked = graph(members(body), uses, sent);
        case "$facet" -> {
          BsonDocument facets = new BsonDocument();
          masked = MaskedPaths.NONE;
          for (Map.Entry<String, BsonValue> facet : members(body).entrySet()) {
            Read read = then(new Read("", List.of(), uses.root()), each(facet.getValue()), uses);
            facets.put(facet.getKey(), new BsonArray(read.stages()));
            masked = masked.and(read.masked().under(facet.getKey()));
          }
          sent.add(body.isDocument() ? doc(name, facets) : stage);
        }
        default -> {
          checkMaskable(name, stage);
          if (name.equals("$sort")) {
            members(body)
                .forEach(
                    (key, way) -> {
                      if (way.isNumber() && !uses.root().at(key).isEmpty()) {
                        sent.add(UseCheck.beforeSort(key));
                      }
                    });
          }
          masked = stage.equals(CollectionReader.UNLESS_LARGE) ? masked : uses.after(name, body);
          sent.add(stage);
        }
      }
    }
    return new Read(start.collection(), sent, masked);
  }

  private void checkMaskable(String name, BsonValue stage) {
    if (name.equals("$currentOp")
        || (name.equals("$planCacheStats") && (masks || protection.masks().hasRules()))) {
      throw ToolException.refused(
          name + " shows the values in other clients' commands. Use diagnose.");
    }
    // These run pipelines of their own on the stored documents.
    if (name.endsWith("Fusion")
        && (masks
            || Stream.of("$lookup", "$graphLookup", "$unionWith")
                .anyMatch(join -> Documents.hasKey(stage, join)))) {
      throw Masks.unanalysable(name + " reads a collection before it can be masked");
    }
  }

  /** The collection that a stage joins, or empty if it names none in this database. */
  private String source(BsonDocument body, String key) {
    BsonDocument elsewhere = body.containsKey("db") ? body : members(body.get(key));
    if (elsewhere.get("db") instanceof BsonString database) {
      String name = text(elsewhere.get("coll", body.get(key)));
      if (protection.masks().hasRules()
          || !new Protection(protection.masks(), database.getValue()).paths(name).isEmpty()) {
        throw Masks.unanalysable("a stage joins a collection of another database");
      }
    } else if (body.isDocument(key)) {
      throw ToolException.invalid(key + " takes a collection's name.");
    }
    String name = text(body.get(key));
    return !name.isEmpty() && protection.hides(name) ? MISSING : name;
  }

  private static String text(@Nullable BsonValue value) {
    return value instanceof BsonString string ? string.getValue() : "";
  }

  private MaskedPaths join(String stage, BsonValue given, MaskedUses uses, List<BsonValue> sent) {
    String key = stage.equals("$lookup") ? "from" : "coll";
    BsonDocument body = given instanceof BsonDocument document ? document : doc(key, given);
    String from = source(body, key);
    String foreign = text(body.get("foreignField"));
    uses.compare(JOINING, body.get("localField"));
    uses.on(protection.paths(from)).compare(JOINING, body.get("foreignField"));
    if (!foreign.isEmpty() && isViewOfProtected(from)) {
      throw ToolException.refused(
          "the view "
              + from
              + " reads protected data, so it cannot be joined by foreignField. Use let, and a pipeline with $expr.");
    }
    List<BsonValue> stages = each(body.get("pipeline"));
    MaskedUses inner = uses.with(body.get("let"));
    Read read =
        from.isEmpty()
            ? then(new Read("", List.of(), MaskedPaths.NONE), stages, inner)
            : read(from, stages, inner);
    List<BsonValue> pipeline = new ArrayList<>(read.stages());
    if (!foreign.isEmpty()) {
      stored(from).joinable(foreign).ifPresent(filter -> pipeline.add(0, doc("$match", filter)));
    }
    BsonDocument changed =
        from.isEmpty() ? body : with(body, key, new BsonString(read.collection()));
    changed =
        pipeline.equals(stages) ? changed : with(changed, "pipeline", new BsonArray(pipeline));
    sent.add(doc(stage, changed.equals(body) ? given : changed));
    String as = text(body.get("as"));
    return as.isEmpty()
        ? uses.root().and(read.masked())
        : uses.root().without(as).and(read.masked().under(as));
  }

  /** It takes no pipeline, so what it finds is masked by the next stage. */
  private MaskedPaths graph(BsonDocument body, MaskedUses uses, List<BsonValue> sent) {
    String from = source(body, "from");
    String as = text(body.get("as"));
    MaskedUses found = uses.on(protection.paths(from));
    BsonDocument restriction = members(body.get("restrictSearchWithMatch"));
    uses.after("$graphLookup", body.get("startWith", BsonNull.VALUE));
    if (isViewOfProtected(from) || from.equals(Protection.PROFILE) || !found.filter(restriction)) {
      throw Masks.unanalysable(
          "$graphLookup reads protected data through a view or with an expression for a filter");
    }
    BsonDocument changed = from.isEmpty() ? body : with(body, "from", new BsonString(from));
    List<BsonDocument> filters = new ArrayList<>(List.of(restriction));
    for (String key : List.of("connectFromField", "connectToField")) {
      found.compare(JOINING, body.get(key));
      stored(from).joinable(text(body.get(key))).ifPresent(filters::add);
    }
    sent.add(
        doc(
            "$graphLookup",
            filters.size() == 1
                ? changed
                : with(changed, "restrictSearchWithMatch", doc("$and", filters))));
    if (!found.root().isEmpty()) {
      masks = true;
      sent.add(
          doc(
              "$set",
              doc(
                  as,
                  doc(
                      "$map",
                      doc(
                          "input",
                          "$" + as,
                          "as",
                          "found",
                          "in",
                          stored(from).mask().of("$$found"))))));
    }
    return uses.root().without(as).and(found.root().under(as));
  }
}

package mcpdb.engine.mongodb;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.plan.QueryShape.Condition;
import mcpdb.domain.plan.QueryShape.Nesting;
import mcpdb.domain.plan.QueryShape.Order;
import mcpdb.domain.plan.QueryShape.Place;
import mcpdb.domain.plan.QueryShape.Sorting;
import mcpdb.domain.plan.QueryShape.Use;
import mcpdb.validation.document.MaskedUses;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonNumber;
import org.bson.BsonString;
import org.bson.BsonValue;

/** Reads what a query asks of indexes. */
final class MongoShapes {
  private final Map<String, TableName> tables = new LinkedHashMap<>();
  private final List<Condition> conditions = new ArrayList<>();
  private final Map<String, Nesting> nesting = new HashMap<>();

  private MongoShapes() {}

  static QueryShape of(Query query) {
    MongoShapes shapes = new MongoShapes();
    String own = query.collection();
    shapes.tables.put(own, TableName.of(own));
    shapes.filter(own, query.comparisons());
    shapes.equalities(own, query);
    query.lookups().forEach(lookup -> shapes.lookup(own, lookup));
    BsonDocument sort = query.sort();
    List<Sorting> order = new ArrayList<>();
    if (!sort.isEmpty()
        && !sort.containsKey("$natural")
        && sort.values().stream().allMatch(BsonValue::isNumber)) {
      order.add(
          new Sorting(
              sort.entrySet().stream()
                  .map(
                      key ->
                          new Order(
                              List.of(own),
                              key.getKey(),
                              key.getValue().asNumber().intValue() < 0,
                              NewIndex.Lookup.ORDER))
                  .toList(),
              query.isLimited()));
    }
    return new QueryShape(
        shapes.tables,
        shapes.conditions,
        order,
        query.isLimited(),
        shapes.nesting,
        query.skipped(),
        collation(query));
  }

  private static NewIndex.Collation collation(Query query) {
    if (!(query.command().get("collation") instanceof BsonDocument given)
        || !(given.get("locale") instanceof BsonString locale)
        || locale.getValue().equals("simple")) {
      return NewIndex.Collation.DEFAULT;
    }
    int strength = given.get("strength") instanceof BsonNumber number ? number.intValue() : 3;
    return new NewIndex.Collation(
        IndexSpecs.collation(locale.getValue(), String.valueOf(strength)),
        ExtendedJson.write(given));
  }

  /** An index serves an equality in {@code $expr} too, unless a function is around a field. */
  private void equalities(String key, Query query) {
    if (query.comparisons().stream().noneMatch(test -> test.operator().equals("$expr"))) {
      List<String> fields = new ArrayList<>();
      query.filters().forEach(filter -> correlated(filter, fields));
      fields.forEach(
          field ->
              conditions.add(
                  new Condition(key, field, Use.EQUALITY, false, "the $expr on " + field)));
    }
  }

  private void filter(String key, List<Comparison> tests) {
    for (Comparison test : tests) {
      test.use()
          .ifPresent(
              use -> conditions.add(new Condition(key, test.field(), use, false, test.text())));
    }
  }

  private void lookup(String own, BsonDocument lookup) {
    String from = lookup.getString("from").getValue();
    String key = tables.containsKey(from) ? from + QueryShape.REPEAT + tables.size() : from;
    int join = tables.size();
    Query inner = Query.pipeline(from, lookup.get("pipeline", new BsonArray()));
    List<String> fields = new ArrayList<>();
    if (lookup.get("foreignField") instanceof BsonString field) {
      fields.add(field.getValue());
    }
    inner.filters().forEach(filter -> correlated(filter, fields));
    if (fields.isEmpty()) {
      return;
    }
    tables.put(key, TableName.of(from));
    nesting.put(key, new Nesting(join, true));
    for (String field : fields) {
      conditions.add(
          new Condition(key, field, Use.JOIN, false, "$lookup").at(new Place(List.of(key), join)));
    }
    conditions.add(
        new Condition(own, "$lookup", Use.JOIN, false, "$lookup")
            .at(new Place(List.of(own), join)));
    filter(key, inner.comparisons());
  }

  /** The fields that an {@code $expr} requires to equal a constant or a variable of {@code let}. */
  private static void correlated(BsonValue test, List<String> fields) {
    MaskedUses.members(test)
        .forEach(
            (operator, operand) -> {
              if (operator.equals("$expr")) {
                correlated(operand, fields);
              } else if (operator.equals("$and") && operand instanceof BsonArray all) {
                all.forEach(each -> correlated(each, fields));
              } else if (operator.equals("$eq") && operand instanceof BsonArray sides) {
                List<String> paths =
                    sides.stream()
                        .filter(BsonValue::isString)
                        .map(side -> side.asString().getValue())
                        .filter(path -> path.matches("\\$[^$].*"))
                        .toList();
                if (paths.size() == 1) {
                  fields.add(paths.get(0).substring(1));
                }
              }
            });
  }
}

package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.MongoTestDatabase.aggregate;
import static mcpdb.engine.mongodb.MongoTestDatabase.find;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.testing.Request;

/** Reads of the collections of {@link MongoMaskPropertyIT}, of many forms. */
final class RandomReads {
  private static final List<String> SOURCES =
      List.of(
          "people",
          "people",
          "people",
          "orders",
          "adults",
          "renamed",
          "joined",
          "pay",
          "payroll",
          "peeple",
          "payrol",
          "readings",
          "system.buckets.readings",
          "system.profile",
          "system.views");
  private static final List<String> FIELDS =
      List.of(
          "_id",
          "name",
          "age",
          "email",
          "EMAIL",
          "emial",
          "ssn",
          "home",
          "home.zip",
          "home.city",
          "contacts",
          "contacts.phone",
          "contacts.0",
          "contacts.0.phone",
          "friends",
          "extra",
          "extra.deep.ssn",
          "x",
          "x.email",
          "x.v",
          "who",
          "tag",
          "tag.owner",
          "command",
          "data");
  private static final List<String> EXPRESSIONS =
      List.of(
          "'$%f'",
          "'$%f'",
          "'$$ROOT'",
          "'$$CURRENT.%f'",
          "{a: ['$%f']}",
          "{$toInt: '$%f'}",
          "{$toUpper: '$%f'}",
          "{$toDate: %e}",
          "{$objectToArray: %e}",
          "{$getField: '%f'}",
          "{$getField: {field: {$concat: ['s', 'sn']}, input: %e}}",
          "{$let: {vars: {v: %e}, in: '$$v'}}",
          "{$map: {input: '$contacts', in: '$$this'}}",
          "{$mergeObjects: [%e]}",
          "{$ifNull: [%e, 0]}",
          "{$arrayElemAt: [[%e], 0]}",
          "{$meta: 'indexKey'}",
          "{$meta: 'sortKey'}");
  private static final List<String> FILTERS =
      List.of(
          "{}",
          "{name: {$gt: ''}}",
          "{'%f': {$exists: true}}",
          "{'%f': 'none'}",
          "{'%f': 7}",
          "{$or: [%m, %m]}",
          "{$expr: %e}",
          "{$text: {$search: 'n1'}}",
          "{$jsonSchema: {required: ['%f']}}",
          "{contacts: {$elemMatch: {kind: 'home'}}}");
  private static final List<String> STAGES =
      List.of(
          "{$match: %m}",
          "{$sort: {'%f': -1}}",
          "{$limit: 3}",
          "{$project: {x: %e}}",
          "{$set: {x: %e}}",
          "{$project: {'%f': 1}}",
          "{$unset: '%f'}",
          "{$unwind: '$%f'}",
          "{$replaceWith: %e}",
          "{$group: {_id: %e}}",
          "{$group: {_id: 1, x: {$push: %e}}}",
          "{$sortByCount: %e}",
          "{$facet: {x: [%s]}}",
          "{$unionWith: '%c'}",
          "{$unionWith: {coll: '%c', pipeline: [%s]}}",
          "{$lookup: {from: '%c', localField: '_id', foreignField: '_id', as: 'x'}}",
          "{$lookup: {from: '%c', pipeline: [%s], as: 'x'}}",
          "{$lookup: {from: '%c', localField: '%f', foreignField: '%f', as: 'x'}}",
          "{$graphLookup: {from: '%c', startWith: 1, connectFromField: 'boss', connectToField: '_id', as: 'x'}}",
          "{$setWindowFields: {sortBy: {_id: 1}, output: {x: {$push: %e}}}}",
          "{$planCacheStats: {}}",
          "{$collStats: {}}");
  private static final List<String> PROJECTIONS =
      List.of(
          "{}",
          "{}",
          "{'%f': 1}",
          "{'%f': 0}",
          "{'%f': 1, '*': 1}",
          "{x: %e}",
          "{contacts: {$slice: 1}}",
          "{'contacts.$': 1}",
          "{contacts: {$elemMatch: {kind: 'home'}}}");

  private static final List<String> OPEN_FILTERS =
      List.of(
          "{}",
          "{age: {$gte: 22}}",
          "{'home.city': 'c1'}",
          "{'contacts.kind': 'home'}",
          "{name: /[12]/}",
          "{$or: [%o, %o]}",
          "{$expr: {$gt: ['$age', 21]}}",
          "{$expr: {$eq: ['$boss', 2]}, age: {$ne: 3}}",
          "{$jsonSchema: {properties: {age: {minimum: 23}}}}",
          "{contacts: {$elemMatch: {kind: {$in: ['home']}}}}");
  private static final List<String> OPEN_STAGES =
      List.of(
          "{$match: %o}",
          "{$skip: 1}",
          "{$limit: 4}",
          "{$sort: {age: -1, _id: 1}}",
          "{$unwind: '$contacts'}",
          "{$set: {n: {$size: {$ifNull: ['$tags', []]}}}}",
          "{$lookup: {from: 'people', localField: 'boss', foreignField: '_id', as: 'x'}}",
          "{$lookup: {from: 'adults', let: {b: '$boss'}, pipeline: [{$match: {$expr: {$eq: ['$_id', '$$b']}}}], as: 'x'}}",
          "{$graphLookup: {from: 'people', startWith: '$boss', connectFromField: 'boss', connectToField: '_id', maxDepth: 0, as: 'x'}}",
          "{$unionWith: {coll: 'adults', pipeline: [{$sort: {_id: 1}}]}}");
  private static final List<String> OPEN_ENDS =
      List.of(
          "{$project: {name: 1, n: 1, 'home.city': 1, 'x.name': 1, 'contacts.kind': 1, 'extra.deep.ok': 1, tags: 1, odd: 1}}",
          "{$count: 'n'}",
          "{$group: {_id: '$home.city', email: {$sum: '$age'}}}, {$sort: {email: 1, _id: 1}}",
          "{$facet: {a: [{$count: 'n'}], b: [{$replaceWith: {name: {$getField: 'name'}}}]}}");
  private static final List<String> OPEN_PROJECTIONS =
      List.of(
          "{name: 1, odd: 1}",
          "{_id: 0, 'home.city': 1, tags: {$slice: -1}}",
          "{n: {$toUpper: '$name'}}",
          "{email: 0, tags: {$slice: [1, 1]}, EMAIL: 0, ssn: 0, 'home.zip': 0, 'contacts.phone': 0, friends: 0, 'extra.deep.ssn': 0}");

  private static final Map<String, List<String>> GRAMMAR =
      Map.of(
          "c",
          SOURCES,
          "f",
          FIELDS,
          "e",
          EXPRESSIONS,
          "m",
          FILTERS,
          "s",
          STAGES,
          "p",
          PROJECTIONS,
          "o",
          OPEN_FILTERS,
          "t",
          OPEN_STAGES,
          "z",
          OPEN_ENDS,
          "q",
          OPEN_PROJECTIONS);

  private final Random random;

  RandomReads(long seed) {
    random = new Random(seed);
  }

  private String pick(List<String> forms) {
    return expand(forms.get(random.nextInt(forms.size())));
  }

  private String expand(String form) {
    return Pattern.compile("%(\\w)")
        .matcher(form)
        .replaceAll(hole -> Matcher.quoteReplacement(pick(GRAMMAR.get(hole.group(1)))));
  }

  Request any() {
    String source = pick(SOURCES);
    String pipeline = pick(List.of("[%s]", "[%s, %s]", "[%s, %s, %s]"));
    return switch (random.nextInt(12)) {
      case 0, 1, 2 ->
          find(source, expand("%m"))
              .with("projection", expand("%p"))
              .with("sort", pick(List.of("{}", "{}", "{'%f': 1}")));
      case 3 ->
          Request.of(
              "explain_query",
              "table",
              source,
              "query",
              pick(List.of(pipeline, "%m")),
              "analyze",
              random.nextBoolean());
      default -> aggregate(source, pipeline);
    };
  }

  /** One that uses and returns no masked field, in a fixed order. */
  Request open() {
    String source = pick(List.of("people", "adults"));
    String projection = expand("%q");
    // MongoDB has no $slice for a find on a view.
    return random.nextInt(3) == 0
        ? find(projection.contains("$slice") ? "people" : source, expand("%o"))
            .with("projection", projection)
            .with("sort", pick(List.of("{_id: 1}", "{age: -1}")))
        : aggregate(source, expand("[{$match: %o}, {$sort: {_id: 1}}, %t, %t, %z]"));
  }

  /** The tools that take no query. */
  static List<Request> browsing() {
    List<Request> all =
        new ArrayList<>(
            List.of(
                Request.of("list_tables"),
                Request.of("list_databases"),
                Request.of("compare_schemas", "other_database", "admin")));
    for (String source : SOURCES.stream().distinct().toList()) {
      all.add(Request.of("describe_table", "tables", source));
      all.add(Request.of("sample_table", "table", source));
      all.add(Request.of("sample_table", "table", source, "profile", true));
    }
    List.of("friends", "secret", "pay salary")
        .forEach(text -> all.add(Request.of("search_schema", "text", text)));
    List.of("activity", "locks", "slow_queries", "indexes", "storage")
        .forEach(topic -> all.add(Request.of("diagnose", "topic", topic)));
    all.add(Request.of("find_joins", "tables", List.of("people", "orders")));
    return all;
  }
}

package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.MongoTestDatabase.aggregate;
import static mcpdb.engine.mongodb.MongoTestDatabase.find;
import static mcpdb.engine.mongodb.MongoTestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What masks show, refuse and leave as it was. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MongoMasksIT {
  private static final MongoTestDatabase SERVER = MongoTestDatabase.INSTANCE;

  private String url;
  private McpClient client;

  @BeforeAll
  void seed() {
    url = MongoMaskPropertyIT.seed();
    client = start(MongoMaskPropertyIT.settings(url));
  }

  @AfterAll
  void close() {
    if (client != null) {
      client.close();
    }
  }

  private static McpClient start(Map<String, String> settings) {
    return McpClient.start(McpClient.Mode.IN_PROCESS, settings);
  }

  @Test
  void theStatusNamesWhatWasMaskedAndNullAndMissingStay() {
    Answer one =
        client.call(
            find("people", "{_id: 1}").with("projection", "{email: 1, home: 1, contacts: 1}"));
    assertThat(one.body())
        .isEqualTo(
            "{\"_id\":1,\"email\":\"***\",\"home\":{\"city\":\"c1\",\"zip\":\"***\"},\"contacts\":[{\"kind\":\"home\",\"phone\":\"***\"},[{\"phone\":\"***\"}]]}");
    assertThat(one.status()).contains("masked: email, home.zip", "contacts.phone");
    Answer none = client.call(find("people", "{_id: 9}"));
    assertThat(none.body())
        .isEqualTo("{\"_id\":9,\"name\":\"none\",\"age\":9,\"email\":null,\"home\":\"unknown\"}");
    assertThat(none.status()).doesNotContain("masked");
    assertThat(client.call(find("renamed", "")).body()).contains("\"x\":\"***\"");
    assertThat(client.call(find("readings", "{age: 1}")).body()).contains("{\"owner\":\"***\"}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{$match: {email: /^z/}}",
        "{$match: {'contacts.0.phone': {$gt: 'a'}}}",
        "{$match: {contacts: {$elemMatch: {phone: 'a'}}}}",
        "{$match: {home: {$gt: {city: 'c1'}}}}",
        "{$match: {extra: {$gt: {deep: [{ok: 1, ssn: 'a'}]}}}}",
        "{$match: {'friends.a': {$exists: true}}}",
        "{$match: {$expr: {$eq: ['$email', 'a']}}}",
        "{$match: {$jsonSchema: {properties: {email: {pattern: '^z'}}}}}",
        "{$sort: {email: 1}}",
        "{$sort: {home: 1}}",
        "{$sort: {extra: 1}}",
        "{$set: {a: '$extra'}}, {$sort: {a: 1}}",
        "{$group: {_id: '$extra'}}",
        "{$group: {_id: {a: '$extra.deep'}}}",
        "{$group: {_id: 1, a: {$addToSet: '$extra'}}}",
        "{$sortByCount: '$extra'}",
        "{$match: {$expr: {$gt: ['$extra', {deep: 'x'}]}}}",
        "{$project: {a: {$bsonSize: '$extra'}}}",
        "{$project: {a: {$map: {input: '$extra.deep', in: {$bsonSize: '$$this'}}}}}",
        "{$redact: {$cond: [{$eq: ['$phone', 'x']}, '$$PRUNE', '$$DESCEND']}}",
        "{$match: {'friends.a': null}}",
        "{$match: {email: {$exists: true, $gt: 'a'}}}",
        "{$group: {_id: '$home.zip'}}",
        "{$project: {a: '$email'}}, {$match: {a: 'z'}}",
        "{$group: {_id: 1, a: {$first: '$$ROOT'}}}, {$sort: {'a.email': 1}}",
        "{$set: {a: {$toUpper: {$getField: 'email'}}}}",
        "{$set: {a: {$objectToArray: '$$ROOT'}}}",
        "{$set: {a: {$filter: {input: '$contacts', cond: {$eq: ['$$this.phone', 'a']}}}}}",
        "{$facet: {a: [{$match: {ssn: 1}}]}}",
        "{$lookup: {from: 'people', localField: 'name', foreignField: 'email', as: 'a'}}",
        "{$lookup: {from: 'renamed', pipeline: [], as: 'a'}}, {$match: {'a.x': 'z'}}",
        "{$graphLookup: {from: 'people', startWith: 'a', connectFromField: 'name', connectToField: 'email', as: 'a'}}"
      })
  void aUseOfAMaskedFieldIsRefused(String stages) {
    assertThat(client.call(aggregate("people", "[" + stages + "]")).error(ErrorKind.REFUSED))
        .contains("is masked");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{$lookup: {from: 'orders', localField: 'g', foreignField: 'who', as: 'a'}}",
        "{$lookup: {from: 'orders', let: {g: '$g'}, pipeline: [{$match: {$expr: {$eq: ['$who', '$$g']}}}], as: 'a'}}",
        "{$graphLookup: {from: 'orders', startWith: '$g', connectFromField: 'none', connectToField: 'who', as: 'a'}}"
      })
  void aJoinDoesNotConfirmARightGuess(String join) {
    Request guess =
        aggregate(
            "people",
            "[{$limit: 1}, {$replaceWith: {g: {$arrayToObject: [[['ssn', 'zqmark9']]]}}}, "
                + join
                + ", {$project: {n: {$size: '$a'}}}]");
    try (McpClient plain = start(Map.of("DB_URL", url))) {
      assertThat(plain.call(guess).body()).isEqualTo("{\"n\":1}");
    }
    assertThat(client.call(guess).body()).isEqualTo("{\"n\":0}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{$group: {_id: '$name', n: {$sum: '$age'}}}, {$sort: {_id: 1}}",
        "{$group: {_id: '$tags'}}, {$count: 'n'}",
        "{$project: {a: {$type: '$absent'}, b: {$max: '$extra.deep.ok'}, c: {$size: {$ifNull: ['$extra.deep', []]}}}}",
        "{$match: {email: null}}, {$project: {name: 1}}",
        "{$match: {email: {$ne: null}}}, {$count: 'n'}",
        "{$match: {'home.zip': {$exists: false}}}, {$project: {name: 1}}"
      })
  void plainValuesAndTestsForNullAnswerAsWithoutRules(String stages) {
    Request read = aggregate("people", "[" + stages + "]");
    try (McpClient plain = start(Map.of("DB_URL", url))) {
      assertThat(client.call(read).body()).startsWith("{").isEqualTo(plain.call(read).body());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"payroll", "payrolx"})
  void aUnionWithAHiddenOrMissingCollectionSaysSo(String name) {
    String union = "{$unionWith: '" + name + "'}";
    assertThat(client.call(aggregate("people", "[" + union + ", {$count: 'n'}]")).status())
        .contains("$unionWith found nothing: there is no collection " + name);
    assertThat(
            client
                .call(aggregate("people", "[{$match: {_id: -1}}, " + union + "]"))
                .error(ErrorKind.NOT_FOUND))
        .contains("no collection " + name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zqmark9", "wrong"})
  void anErrorDoesNotConfirmARightGuess(String guess) {
    String stages =
        """
        [{$limit: 1}, {$replaceWith: {g: {$arrayToObject: [[['ssn', '%s']]]}}},
         {$lookup: {from: 'orders', let: {g: '$g'}, as: 'a', pipeline: [
           {$match: {$expr: {$and: [{$toInt: {$type: '$_id'}}, {$eq: ['$who', '$$g']}]}}}]}},
         {$project: {n: {$size: '$a'}}}]""";
    assertThat(client.call(aggregate("people", stages.formatted(guess))).body())
        .isEqualTo("{\"n\":0}");
  }

  @Test
  void leadingFiltersSortsAndJoinsUseIndexes() {
    for (String query :
        List.of(
            "{name: 'n1'}",
            "{sort: {name: 1}, limit: 2}",
            "[{$match: {name: 'n1', $expr: {$gt: ['$age', 1]}}}]")) {
      assertThat(client.call("explain_query", "table", "people", "query", query).ok())
          .contains("IXSCAN", "by_name")
          .doesNotContain("COLLSCAN", "$regexMatch");
    }
    for (String on :
        List.of(
            "localField: '_id', foreignField: '_id'",
            "let: {i: '$_id'}, pipeline: [{$match: {$expr: {$eq: ['$_id', '$$i']}}}]")) {
      assertThat(
              client
                  .call(
                      "explain_query",
                      "table",
                      "orders",
                      "query",
                      "[{$lookup: {from: 'people', as: 'a', " + on + "}}]",
                      "analyze",
                      true)
                  .ok())
          .contains("_id_", "1 examined");
    }
  }

  @Test
  void textSearchRunsUnlessItsIndexCoversAMaskedField() {
    Request search =
        find("people", "{$text: {$search: 'n1'}}")
            .with("projection", "{s: {$meta: 'textScore'}}")
            .with("sort", "{s: {$meta: 'textScore'}}");
    assertThat(client.call(search).body())
        .contains("\"name\":\"n1\"", "\"email\":\"***\"", "\"s\":1.");
    try (McpClient other = start(Map.of("DB_URL", url, "DB_MASK", "people.name"))) {
      assertThat(other.call(search).error(ErrorKind.REFUSED)).contains("$text", "words");
      assertThat(
              other
                  .call(search.with("projection", "{age: 1}").with("sort", "{}"))
                  .error(ErrorKind.REFUSED))
          .contains("$text");
    }
  }

  @Test
  void aHiddenCollectionAnswersAsAMissingOne() {
    for (Function<String, Request> read :
        List.<Function<String, Request>>of(
            name -> find(name, ""),
            name -> aggregate(name, "[{$collStats: {count: {}}}]"),
            name ->
                aggregate(
                    "orders",
                    "[{$lookup: {from: '"
                        + name
                        + "', pipeline: [], as: 'a'}}, {$project: {a: 1}}]"),
            name -> aggregate("orders", "[{$match: {_id: 0}}, {$unionWith: '" + name + "'}]"),
            name -> Request.of("sample_table", "table", name))) {
      assertThat(client.call(read.apply("payroll")).text().replaceAll("\\d+ ms", ""))
          .isEqualTo(
              client
                  .call(read.apply("payrolx"))
                  .text()
                  .replaceAll("\\d+ ms", "")
                  .replace("payrolx", "payroll"));
    }
  }

  @Test
  void aViewOfAHiddenCollectionIsRefusedWithoutNamingIt() {
    for (String query : List.of("{}", "[{$collStats: {}}]")) {
      assertThat(
              client.call("explain_query", "table", "pay", "query", query).error(ErrorKind.REFUSED))
          .doesNotContain("payroll");
    }
  }

  @Test
  void aCollectionThatBecomesAViewIsMaskedAtOnce() {
    run(SERVER.open(url), "{insert: 'swap', documents: [{_id: 1}]}");
    client.call(find("swap", "")).ok();
    run(SERVER.open(url), "{drop: 'swap'}", "{create: 'swap', viewOn: 'people', pipeline: []}");
    assertThat(client.call(find("swap", "{_id: 1}")).body()).contains("\"email\":\"***\"");
  }

  @Test
  void aViewWhoseDefinitionCannotBeReadIsRefused() {
    try (McpClient narrow =
        start(MongoMaskPropertyIT.settings(SERVER.narrowAccount(url, "adults", "people")))) {
      assertThat(narrow.call(find("adults", "")).error(ErrorKind.REFUSED)).contains("definition");
      assertThat(narrow.call(find("people", "")).body()).contains("\"email\":\"***\"");
    }
  }

  @Test
  void credentialsAreMaskedWithoutAnyRule() {
    try (McpClient admin =
        start(Map.of("DB_URL", Urls.withDatabase(url, "admin"), "DB_MASK", "none"))) {
      assertThat(admin.call(find("system.users", "{user: 'admin'}")).body())
          .contains("\"user\":\"admin\"", "\"role\":\"root\"", "\"credentials\":\"***\"");
      assertThat(admin.call(aggregate("system.version", "[{$unionWith: 'system.users'}]")).body())
          .contains("***")
          .doesNotContain("storedKey");
      admin
          .call(find("system.users", "{'credentials.SCRAM-SHA-256.salt': /^a/}"))
          .error(ErrorKind.REFUSED);
      admin
          .call(
              aggregate(
                  "system.version",
                  "[{$lookup: {from: {db: 'local', coll: 'oplog.rs'}, pipeline: [], as: 'a'}}]"))
          .error(ErrorKind.REFUSED);
    }
  }

  @Test
  void theProfilerAndDiagnoseShowCommandsWithoutPasswords() {
    String busy =
        SERVER.create(
            "{insert: 'c', documents: [{_id: 1}]}",
            "{profile: 2}",
            "{find: 'c', filter: {uri: 'mongodb://u:zqmark1@h/d', password: 'zqmark2', city: 'Oslo'}}",
            "{profile: 1, filter: {ns: 'none'}}");
    try (McpClient plain = start(Map.of("DB_URL", busy, "DB_MASK", "none"))) {
      for (Request read :
          List.of(
              find("system.profile", "").with("sort", "{$natural: -1}"),
              Request.of("diagnose", "topic", "slow_queries"))) {
        assertThat(plain.call(read).ok()).contains("Oslo").doesNotContain("zqmark");
      }
      assertThat(plain.call(find("system.profile", "{'command.filter.uri': /zqmark/}")).status())
          .startsWith("0 rows");
    }
    assertThat(client.call("diagnose", "topic", "slow_queries").ok())
        .contains("\"find\":\"people\"", "\"email\":\"?\"");
  }
}

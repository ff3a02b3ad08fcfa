package mcpdb.engine.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;

/** Indices with a marker in every protected place, and seeded reads of them. */
final class MaskedIndices implements AutoCloseable {
  /** In every protected value, and in the name of every hidden index and of its fields. */
  static final Pattern MARKER = Pattern.compile("(?i)zq\\d|7731991");

  /** The rules name m-clients, which is an alias, and reach the hidden index by an alias too. */
  static final String MASK =
      "m-clients.email,*.ssn,m-clients.home.street,m-clients.pets.chip,m-clients.card,m-clients.pin,m-clients.hint";

  static final String HIDE = "m-payroll";

  /** What is refused is repeated in a reply, so no read holds a marker. */
  private static final List<String> MASKED =
      List.of(
          "email",
          "email.raw",
          "contact",
          "everything",
          "ssn",
          "home.street",
          "home.ssn",
          "pets.chip",
          "card.number",
          "pin",
          "hint",
          "em*",
          "*",
          "home.*");

  private static final List<String> PLAIN = List.of("city", "home.zip", "name.raw", "kind");

  private static final List<String> TARGETS =
      List.of(
          "m-clients", "m-clients-1", "m-second", "m-cl*", "m-clients-1,m-orders", "<m-second>");

  private static final List<String> WITH_HIDDEN =
      List.of("m-all", "m-*", "m-*,-m-orders", "m-pay*", "m-payroll", "m-filtered", "m-narrow");

  /** FIELD stands for a field, and QUERY for one of the queries. */
  private static final List<String> BODIES =
      """
      {"query":QUERY}
      {"query":QUERY,"explain":true,"_source":["FIELD","name"]}
      {"post_filter":QUERY,"fields":["FIELD",{"field":"*","include_unmapped":true}]}
      {"docvalue_fields":["FIELD"],"_source":false}
      {"stored_fields":["FIELD","_source"]}
      {"query":QUERY,"highlight":{"require_field_match":false,"no_match_size":99,"fields":{"FIELD":{}}}}
      {"sort":["FIELD"]}
      {"sort":{"FIELD":{"order":"desc"}}}
      {"collapse":{"field":"FIELD"}}
      {"collapse":{"field":"city","inner_hits":{"name":"hits","docvalue_fields":["FIELD"]}}}
      {"query":{"nested":{"path":"pets","ignore_unmapped":true,"query":{"match_all":{}},"inner_hits":{"fields":["FIELD"]}}}}
      {"suggest":{"email":{"text":"zq","term":{"field":"FIELD","min_word_length":1,"prefix_length":0}}}}
      {"aggs":{"email":{"terms":{"field":"FIELD","min_doc_count":0}}}}
      {"aggs":{"a":{"composite":{"sources":[{"b":{"terms":{"field":"FIELD"}}}]}}}}
      {"aggs":{"hits":{"global":{},"aggs":{"hits":{"top_hits":{"docvalue_fields":["FIELD"]}}}}}}
      {"aggs":{"a":{"nested":{"path":"pets"},"aggs":{"b":{"top_hits":{}}}}}}
      {"aggs":{"a":{"filters":{"filters":{"_source":QUERY}},"aggs":{"b":{"top_hits":{"sort":"FIELD"}}}}}}"""
          .lines()
          .toList();

  private static final List<String> QUERIES =
      """
      {"term":{"FIELD":"email"}}
      {"bool":{"should":[{"prefix":{"FIELD":{"value":"zq"}}},{"match":{"name":"ada"}}]}}
      {"exists":{"field":"FIELD"}}
      {"fuzzy":{"FIELD":"zqx"}}
      {"multi_match":{"query":"ada oslo","fields":["name","FIELD^2"]}}
      {"query_string":{"query":"ada OR FIELD:zq*","default_field":"name"}}
      {"more_like_this":{"fields":["FIELD"],"like":[{"_id":"1"}],"min_term_freq":1,"min_doc_freq":1}}
      {"terms":{"city":{"index":"m-second","id":"1","path":"FIELD"}}}"""
          .lines()
          .toList();

  private final SearchDatabase database;

  MaskedIndices(SearchDatabase database) {
    this.database = database;
    database.create(
        "m-clients-1",
        """
        {"dynamic":false,"properties":{
         "name":{"type":"text","fields":{"raw":{"type":"keyword"}}},"city":{"type":"keyword"},"kind":{"type":"keyword"},
         "email":{"type":"text","store":true,"copy_to":"everything","fields":{"raw":{"type":"keyword"}}},
         "contact":{"type":"alias","path":"email.raw"},"everything":{"type":"keyword","store":true},
         "ssn":{"type":"keyword"},"pin":{"type":"long"},"hint":{"type":"completion"},"greeting":{"type":"completion"},
         "card":{"properties":{"number":{"type":"keyword"}}},
         "home":{"properties":{"street":{"type":"keyword"},"zip":{"type":"keyword"}}},
         "pets":{"type":"nested","properties":{"chip":{"type":"keyword"},"sort":{"type":"keyword"}}}}}""");
    put(
        "m-clients-1/_doc/1",
        """
        {"name":"Ada","city":"Oslo","kind":"email","price":1.10,"email":"zq1@example.org","ssn":["zq2",null],"pin":7731991,
         "hint":"zq3","greeting":"hello","card":{"number":"zq4"},"home":{"street":"zq5","zip":"1","ssn":"zq6"},
         "pets":[{"chip":"zq7","sort":"cat"},{"chip":["zq8"]}]}""");
    put(
        "m-clients-1/_doc/2",
        "{\"name\":\"Bo\",\"city\":\"Rome\",\"email\":null,\"home.street\":\"zq9\",\"card.number\":\"zq0\",\"home.zip\":\"2\"}");
    String keywords =
        "{\"dynamic_templates\":[{\"all\":{\"match_mapping_type\":\"string\",\"mapping\":{\"type\":\"keyword\"}}}]}";
    database.create("m-orders", keywords);
    put("m-orders/_doc/3", "{\"city\":\"Lima\",\"email\":\"shop@example.org\",\"ssn\":\"zq1\"}");
    database.create("m-zq1-wages", keywords);
    put("m-zq1-wages/_doc/1", "{\"city\":\"zq2\",\"kind\":\"zq3\",\"citzq4\":\"zq5\"}");
    database.admin("PUT", "/m-zq1-wages/_block/write", "");
    database.admin(
        "POST",
        "/_aliases",
        """
        {"actions":[{"add":{"index":"m-clients-1","aliases":["m-clients","m-second","m-all"]}},
         {"add":{"index":"m-zq1-wages","aliases":["m-payroll","m-all"]}},
         {"add":{"index":"m-clients-1","alias":"m-narrow","filter":{"term":{"ssn":"zq2"}}}},
         {"add":{"indices":["m-clients-1","m-zq1-wages"],"alias":"m-filtered","filter":{"term":{"city":"Oslo"}}}}]}""");
  }

  private void put(String path, String document) {
    database.admin("PUT", "/" + path + "?refresh=true", document);
  }

  McpClient client(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("DB_URL", database.url());
    return McpClient.start(McpClient.Mode.IN_PROCESS, all);
  }

  McpClient ruled() {
    return client(Map.of("DB_MASK", MASK, "DB_HIDE", HIDE));
  }

  /** Searches that use no masked field, and no hidden index. */
  static List<Request> plainReads(Random random) {
    return BODIES.stream()
        .map(
            body ->
                SearchDatabase.search(
                    pick(random, TARGETS), fill(body, pick(random, PLAIN), random)))
        .toList();
  }

  /** Every form of search with several fields, and every other tool on every name. */
  static List<Request> anyReads(Random random) {
    List<String> targets = Stream.concat(TARGETS.stream(), WITH_HIDDEN.stream()).toList();
    List<Request> reads = new ArrayList<>();
    for (String form : BODIES) {
      for (int i = 0; i < 5; i++) {
        String body = fill(form, pick(random, i < 1 ? PLAIN : MASKED), random);
        String target = pick(random, targets);
        reads.add(
            random.nextInt(4) > 0
                ? SearchDatabase.search(target, body)
                : Request.of(
                    "explain_query",
                    "table",
                    target,
                    "query",
                    body,
                    "analyze",
                    random.nextBoolean()));
      }
    }
    for (String target : targets) {
      reads.add(Request.of("sample_table", "table", target, "profile", random.nextBoolean()));
      reads.add(Request.of("describe_table", "tables", List.of(target)));
      reads.add(
          Request.of(
              "explain_query", "table", target, "query", "{\"query\":{\"term\":{\"citzq\":1}}}"));
    }
    for (String topic : List.of("overview", "locks", "slow_queries", "storage")) {
      reads.add(Request.of("diagnose", "topic", topic));
    }
    reads.add(Request.of("list_tables"));
    reads.add(Request.of("search_schema", "text", "cit"));
    reads.add(Request.of("find_joins", "tables", List.of("m-all", "m-orders")));
    reads.add(Request.of("compare_schemas", "other_connection", "default", "pattern", "m-*"));
    reads.add(SearchDatabase.search("m-zq-wages", ""));
    reads.add(
        SearchDatabase.search(
            "m-second",
            "{\"suggest\":{\"s\":{\"prefix\":\"he\",\"completion\":{\"field\":\"greeting\"}}}}"));
    return reads;
  }

  private static String fill(String body, String field, Random random) {
    String query = pick(random, QUERIES).replace("FIELD", field);
    return body.replace("QUERY", random.nextInt(4) == 0 ? wrapped(query) : query)
        .replace("FIELD", field);
  }

  static String wrapped(String query) {
    return "{\"wrapper\":{\"query\":\""
        + Base64.getEncoder().encodeToString(query.getBytes(UTF_8))
        + "\"}}";
  }

  static List<String> queriesOn(String field) {
    return QUERIES.stream().map(query -> query.replace("FIELD", field)).toList();
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Override
  public void close() {
    database.admin("DELETE", "/m-clients-1,m-orders,m-zq1-wages", "");
  }
}

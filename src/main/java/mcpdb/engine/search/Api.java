package mcpdb.engine.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import mcpdb.domain.error.ToolException;

/**
 * Layer two: every request that can be sent. These engines have no read-only session, so a
 * connection takes no method, path or parameter from its caller, only one of these and the names to
 * put in it.
 */
enum Api {
  ROOT("GET /"),
  LOCAL_NODE("GET /_nodes/_local?filter_path=cluster_name,nodes.*.version"),
  SEARCH("POST /{}/_search"),
  PROFILE("POST /{}/_search?filter_path=-hits.hits,-aggregations,-**.breakdown,-**.debug"),
  VALIDATE("POST /{}/_validate/query?rewrite=true&explain=true"),
  RESOLVE("GET /_resolve/index/{}?expand_wildcards=open,closed"),
  RESOLVE_OPEN("GET /_resolve/index/{}"),
  RESOLVE_HIDDEN("GET /_resolve/index/{}?expand_wildcards=all"),
  INDICES(
      "GET /_cat/indices/{}?format=json&bytes=b&expand_wildcards=all&h=index,health,pri,rep,docs.count,docs.deleted,store.size,pri.store.size"),
  MAPPINGS("GET /{}/_mapping?ignore_unavailable=true"),
  ALIASES("GET /{}/_alias"),
  FIELDS("GET /{}/_field_caps?fields={}&filter_path=fields.*.*.type"),
  HEALTH("GET /_cluster/health"),
  BLOCKS("GET /_cluster/state/blocks"),
  SHARDS("GET /_cat/shards?format=json&h=index,shard,prirep,state"),
  ALLOCATION("POST /_cluster/allocation/explain"),
  TASKS("GET /_tasks?detailed=true&group_by=none&actions=indices:*"),
  NODES(
      "GET /_nodes/stats/jvm,thread_pool,fs,breaker,process,script,indexing_pressure,indices/search,fielddata,indexing?filter_path=_nodes.failed,nodes.*.name,nodes.*.jvm.mem,nodes.*.jvm.gc,nodes.*.jvm.uptime_in_millis,nodes.*.thread_pool.search,nodes.*.thread_pool.write,nodes.*.fs.total,nodes.*.breakers.*.tripped,nodes.*.process,nodes.*.script,nodes.*.indexing_pressure.memory.total,nodes.*.indices"),
  CLUSTER_SETTINGS(
      "GET /_cluster/settings?include_defaults=true&filter_path=*.cluster.max_shards_per_node*,*.cluster.routing,*.search.max_buckets,*.search.allow_expensive_queries"),
  INDEX_SETTINGS(
      "GET /*/_settings/index.mapping.total_fields.*,index.refresh_interval,index.translog.durability,index.max_result_window,index.routing.allocation.enable"),
  SEARCH_TIMES(
      "GET /_stats/search?filter_path=indices.*.total.search.query_total,indices.*.total.search.query_time_in_millis"),
  ELASTIC_USER("GET /_security/_authenticate"),
  ELASTIC_PRIVILEGES("GET /_security/user/_privileges"),
  ELASTIC_KEY("GET /_security/api_key?id={}"),
  OPENSEARCH_USER("GET /_plugins/_security/authinfo");

  private final String template;

  Api(String template) {
    this.template = template;
  }

  /** {@code names} fill the gaps in order. */
  Read of(String... names) {
    return withBody("", names);
  }

  Read withBody(String body, String... names) {
    String[] parts = template.split("\\{}", -1);
    StringBuilder line = new StringBuilder(parts[0]);
    for (int i = 1; i < parts.length; i++) {
      String name = names[i - 1];
      // Encoding does not help with these: POST /_scripts/_search stores a script named _search.
      if (line.indexOf("?") < 0 && name.matches("(?s)_.*|\\.{0,2}")) {
        throw ToolException.refused("that name would select another API than a read.");
      }
      line.append(URLEncoder.encode(name, UTF_8).replace("+", "%20")).append(parts[i]);
    }
    int space = line.indexOf(" ");
    return new Read(line.substring(0, space), line.substring(space + 1), body);
  }

  /** One request, which only an {@link Api} can make. */
  static final class Read {
    final String method;

    /** Encoded, with its parameters. */
    final String path;

    /** JSON, or empty. */
    final String body;

    private Read(String method, String path, String body) {
      this.method = method;
      this.path = path;
      this.body = body;
    }

    @Override
    public String toString() {
      return method + " " + path + (body.isEmpty() ? "" : " " + body);
    }
  }
}

package mcpdb.engine.postgres;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mcpdb.domain.call.Lease;
import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.SqlReader;
import mcpdb.json.Json;
import mcpdb.validation.sql.Definition;
import mcpdb.validation.sql.Mention;
import mcpdb.validation.sql.SqlSyntax;

/**
 * Reads the views, functions, operators, types and row security behind names, all in one statement.
 */
final class PostgresDefinitions implements Definitions {
  /** The gate fails on casting this to a number. It shows in the server's log. */
  static final String SIGNAL = "mcp-db-server reads a definition first";

  /**
   * Volatile only because their result changes. This vouches for built-in and C functions, not for
   * a user's of the same name.
   */
  private static final Set<String> HARMLESS =
      Set.copyOf(
          SqlSyntax.words(
              """
      random random_normal array_shuffle array_sample clock_timestamp timeofday gen_random_uuid uuidv4 uuidv7 gen_random_bytes gen_salt
      uuid_generate_v1 uuid_generate_v1mc uuid_generate_v4 normal_rand pg_sleep pg_sleep_for pg_sleep_until currval lastval current_query
      pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size pg_database_size pg_tablespace_size
      pg_partition_tree pg_partition_ancestors pg_sequence_last_value pg_get_sequence_data pg_blocking_pids pg_safe_snapshot_blocking_pids
      pg_lock_status pg_prepared_xact pg_is_in_recovery pg_is_wal_replay_paused pg_get_wal_replay_pause_state
      pg_current_wal_lsn pg_current_wal_insert_lsn pg_current_wal_flush_lsn pg_last_wal_receive_lsn pg_last_wal_replay_lsn
      pg_last_xact_replay_timestamp pg_xact_commit_timestamp pg_xact_commit_timestamp_origin pg_last_committed_xact pg_xact_status txid_status
      pg_get_multixact_members pg_notification_queue_usage pg_jit_available pg_collation_actual_version pg_database_collation_actual_version
      pg_control_system pg_control_checkpoint pg_control_recovery pg_control_init pg_get_backend_memory_contexts pg_get_shmem_allocations
      pg_get_wait_events pg_get_wal_resource_managers pg_ls_waldir pg_ls_tmpdir pg_ls_archive_statusdir pg_current_logfile
      pg_stat_get_io pg_stat_get_backend_io pg_stat_get_backend_wal pg_stat_get_recovery_prefetch pg_stat_have_stats
      pg_stat_statements pg_stat_statements_info pg_buffercache_pages pg_buffercache_summary pg_buffercache_usage_counts
      pgstattuple pgstattuple_approx pgstatindex pgstatginindex pg_relpages pg_freespace lo_get amvalidate
              ssl_is_used ssl_version ssl_cipher ssl_client_cert_present ssl_client_serial ssl_client_dn ssl_issuer_dn ssl_client_dn_field ssl_issuer_field ssl_extension_info
              pg_visibility pg_visibility_map pg_visibility_map_summary pgstathashindex show_limit show_trgm"""));

  @Override
  public Map<Mention, List<Definition>> read(SqlReader reader, Lease lease, Set<Mention> mentions) {
    List<Mention> numbered = List.copyOf(mentions);
    return Definitions.byMention(numbered, reader.rows(lease, query(numbered)));
  }

  @Override
  public Optional<String> gate(Set<Mention> mentions) {
    return Optional.of(
        "SELECT ('"
            + SIGNAL
            + ": ' || name)::pg_catalog.int4 FROM ("
            + query(List.copyOf(mentions))
            + ") d");
  }

  private static String query(List<Mention> mentions) {
    String rows =
        Json.write(
            mentions.stream()
                .map(
                    mention ->
                        List.of(
                            mention.kind().name(),
                            mention.schema(),
                            mention.name(),
                            mention.scope(),
                            HARMLESS.contains(mention.name())))
                .toList());
    return PostgresDialect.RESOURCES
        .get("definitions")
        .replace("{mentions}", PostgresSyntax.literal(rows));
  }
}

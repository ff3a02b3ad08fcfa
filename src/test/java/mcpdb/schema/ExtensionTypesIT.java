package mcpdb.schema;

import static org.assertj.core.api.Assertions.assertThat;

import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.testing.Answer;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;

/** The values of PostGIS and pgvector, which PostgreSQL sends as hex and as long lists. */
class ExtensionTypesIT {
  @Test
  void aSampleShowsShapesAsTextAndVectorsBriefly() {
    try (LocalServer server = new LocalServer("postgis")) {
      PostgresDatabase.INSTANCE.execute(
          server.url(),
"""
create schema ext; create extension postgis schema ext; create extension vector;
create table place (spot ext.geography(point), area ext.geometry, embedding vector(384));
insert into place select 'POINT(13.4 52.5)', ext.st_buffer('POINT(0 0)'::ext.geometry, 1, 200), array_fill(0.25, array[384]) from generate_series(1, 5)""");
      try (McpClient client = Engines.on(server.url())) {
        Answer sample = client.call("sample_table", "table", "place");
        assertThat(sample.rows())
            .hasSize(5)
            .allSatisfy(
                row -> {
                  assertThat(row.get(0)).isEqualTo("SRID=4326;POINT(13.4 52.5)");
                  assertThat(row.get(1)).startsWith("POLYGON((1 0,");
                  assertThat(row.get(2)).isEqualTo("[0.25,0.25,0.25,…[384 numbers]]");
                });
        assertThat(sample.bytes()).isLessThan(2000);
        assertThat(sample.status())
            .contains("converted for reading: spot, area", "shortened: area, embedding");
        assertThat(client.call("sample_table", "table", "place", "profile", true).rows())
            .hasSize(3);
      }
    }
  }
}

package mcpdb.engine.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.target.Tls;
import mcpdb.json.JsonTrees;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchEngineTest {
  @ParameterizedTest
  @CsvSource({
    "elasticsearch://h,h:9200,DISABLE",
    "elasticsearch+https://h,h:443,VERIFY_FULL",
    "opensearch+https://h:9200/?verify_certs=false,h:9200,REQUIRE",
    "opensearch://h?use_ssl=true&timeout=5,h:9200,VERIFY_FULL",
    "opensearch://h?use_ssl=false&verify_certs=false,h:9200,DISABLE",
    "opensearch://h?ssl=true&sslmode=prefer,h:9200,VERIFY_FULL",
    "opensearch://h?sslmode=verify-full&verify_certs=false,h:9200,VERIFY_FULL",
    "jdbc:opensearch://h:1?sslmode=verify-ca,h:1,VERIFY_CA"
  })
  void thePortAndTlsFollowTheScheme(String url, String address, Tls.Mode mode) {
    assertThat(Urls.target(url).address()).isEqualTo(address);
    assertThat(Urls.target(url).tls().mode()).isEqualTo(mode);
  }

  @ParameterizedTest
  @CsvSource({
    "elasticsearch+https://h?sslmode=disable,always encrypted",
    "elasticsearch://h?path_prefix=/_scripts,path_prefix",
    "elasticsearch://h?path_prefix=a/../b,path_prefix",
    "elasticsearch://h?api_key=a%0D%0Ab,API key",
    "opensearch://h?proxy=p,proxy is not supported"
  })
  void whatCannotWorkIsRefusedByName(String url, String reason) {
    assertThatThrownBy(() -> Urls.target(url)).hasMessageContaining(reason);
  }

  @Test
  void aFieldWhoseTypeDiffersBetweenIndicesShowsEach() {
    List<Mapping> mappings =
        Stream.of("long", "keyword", "long")
            .map(
                type ->
                    Mapping.of(
                        JsonTrees.parse("{\"properties\":{\"a\":{\"type\":\"" + type + "\"}}}"),
                        Optional::of))
            .toList();
    assertThat(Mapping.merge(mappings).fields())
        .extracting(Column::type)
        .containsExactly("long|keyword");
  }
}

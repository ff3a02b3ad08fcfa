package mcpdb.domain.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CloseNamesTest {
  @Test
  void ofTwoNamesInsideTheWrongOneTheLongerComesFirst() {
    assertThat(
            CloseNames.closest("shop_2024_11?x=/", List.of("shop_2024_1", "shop_2024_11", "sales")))
        .containsExactly("shop_2024_11", "shop_2024_1");
  }
}

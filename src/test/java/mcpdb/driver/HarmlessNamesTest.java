package mcpdb.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class HarmlessNamesTest {
  private long seconds;
  private final HarmlessNames<String> names =
      new HarmlessNames<>(() -> TimeUnit.SECONDS.toNanos(seconds));

  @Test
  void eachVerdictLastsOneMinuteFromItsLastRenewal() {
    names.put("renewed", "first");
    names.put("left", "only");
    assertThat(names.isAging("renewed")).isFalse();
    seconds = 35;
    assertThat(names.isAging("renewed")).isTrue();
    names.put("renewed", "second");
    seconds = 70;
    assertThat(names.get("left")).isEmpty();
    assertThat(names.isAging("left")).isFalse();
    assertThat(names.get("renewed")).contains("second");
    seconds = 96;
    assertThat(names.get("renewed")).isEmpty();
  }
}

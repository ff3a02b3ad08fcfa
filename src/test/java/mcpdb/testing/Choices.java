package mcpdb.testing;

import java.util.List;
import java.util.Random;

/** Helps to generate inputs. */
public final class Choices {
  private Choices() {}

  public static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}

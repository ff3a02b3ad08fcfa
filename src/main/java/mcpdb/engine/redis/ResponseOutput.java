package mcpdb.engine.redis;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import mcpdb.domain.call.Limits;
import mcpdb.validation.keyvalue.BinaryText;
import org.jspecify.annotations.Nullable;

/** Builds the tree of any RESP2 reply, for as long as there is room for it. */
final class ResponseOutput extends CommandOutput<byte[], byte[], Response> {
  /** About what the heap spends on one element, beyond its bytes. */
  private static final int OVERHEAD = 56;

  private record Open(List<@Nullable Object> elements, int size) {}

  private final Deque<Open> open = new ArrayDeque<>();
  private final AtomicLong held;
  private @Nullable Object root;

  /** {@code held} counts the bytes of all replies of one round trip. */
  ResponseOutput(AtomicLong held) {
    super(ByteArrayCodec.INSTANCE, null);
    this.held = held;
  }

  private boolean take(long bytes) {
    return held.addAndGet(bytes) <= Limits.MAX_BUFFERED_BYTES;
  }

  @Override
  public Response get() {
    return new Response(root, hasError() ? getError() : "");
  }

  @Override
  public void set(@Nullable ByteBuffer buffer) {
    long size = buffer == null ? 0 : buffer.remaining();
    if (take(OVERHEAD + size)) {
      String text = buffer == null ? null : BinaryText.of(codec.decodeValue(buffer));
      // Bytes take twice their size as hex.
      if (text == null || take(Math.max(0, text.length() - size))) {
        add(text);
      }
    }
  }

  @Override
  public void set(long number) {
    if (take(OVERHEAD)) {
      add(number);
    }
  }

  @Override
  public void multi(int size) {
    if (take(OVERHEAD)) {
      List<@Nullable Object> elements = new ArrayList<>();
      add(size < 0 ? null : elements);
      if (size > 0) {
        open.push(new Open(elements, size));
      }
    }
  }

  private void add(@Nullable Object value) {
    Open parent = open.peek();
    if (parent == null) {
      root = value;
      return;
    }
    parent.elements().add(value);
    if (parent.elements().size() == parent.size()) {
      open.pop();
    }
  }
}

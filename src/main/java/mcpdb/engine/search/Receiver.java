package mcpdb.engine.search;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.json.JsonSlice;
import org.apache.hc.client5.http.async.methods.AbstractBinResponseConsumer;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;

/**
 * Takes one response off the wire, up to {@link Limits#MAX_BUFFERED_BYTES}. The library is handed
 * an empty one, since each would copy the body and each turns other statuses into exceptions.
 */
final class Receiver extends AbstractBinResponseConsumer<ClassicHttpResponse> {
  private static final Pattern WARNING = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"");

  /** The response was cut off. */
  static final class Oversized extends ToolException {
    Oversized() {
      super(
          ErrorKind.QUERY_FAILED,
          ToolException.tooLarge("the response").getMessage()
              + " Lower size, narrow _source, or ask for fewer buckets.");
    }
  }

  private final CompletableFuture<Response> result = new CompletableFuture<>();
  private final List<String> warnings = new ArrayList<>();
  private byte[] body = new byte[4096];
  private int length;
  private int status;

  /** Waits until the response is whole, or {@link #fail} is called. */
  Response await() throws IOException {
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof ToolException worded) {
        throw worded;
      }
      throw new IOException(e.getCause());
    }
  }

  void fail(Throwable failure) {
    result.completeExceptionally(failure);
  }

  @Override
  protected void start(HttpResponse response, ContentType type) {
    status = response.getCode();
    for (Header header : response.getHeaders("Warning")) {
      Matcher text = WARNING.matcher(header.getValue());
      // Version 7 says this with every response; doctor says it once.
      if (text.find() && !text.group(1).contains("security features are not enabled")) {
        warnings.add(text.group(1));
      }
    }
  }

  @Override
  protected int capacityIncrement() {
    return Integer.MAX_VALUE;
  }

  @Override
  protected void data(ByteBuffer bytes, boolean last) throws IOException {
    int end = length + bytes.remaining();
    if (end > Limits.MAX_BUFFERED_BYTES) {
      fail(new Oversized());
      throw new IOException("the response is too large");
    }
    if (end > body.length) {
      body =
          Arrays.copyOf(body, Math.min(Limits.MAX_BUFFERED_BYTES, Math.max(end, 2 * body.length)));
    }
    bytes.get(body, length, end - length);
    length = end;
  }

  @Override
  protected ClassicHttpResponse buildResult() {
    result.complete(new Response(status, new JsonSlice(body, 0, length), warnings));
    return new BasicClassicHttpResponse(HttpStatus.SC_OK);
  }

  @Override
  public void releaseResources() {}
}

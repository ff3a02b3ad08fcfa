package mcpdb.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import mcpdb.domain.call.Threads;
import mcpdb.json.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The transport alone, in front of servers that echo or wait. */
@Timeout(60)
class StdioTransportTest {
  private static final String PING = "{\"id\":\"next\",\"method\":\"ping\"}";

  private static String call(int id, String params) {
    return "{\"id\":" + id + ",\"method\":\"tools/call\",\"params\":" + params + "}";
  }

  private static String cancel(int id) {
    return "{\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":" + id + "}}";
  }

  private static Object echo(PendingRequest request) {
    return Json.object("id", request.id, "result", request.params);
  }

  private static Object untilCancelled(PendingRequest request) {
    if (request.method.equals("tools/call")) {
      Semaphore cancelled = new Semaphore(0);
      request.onCancel(cancelled::release);
      cancelled.acquireUninterruptibly();
    }
    return echo(request);
  }

  /** Everything that the transport writes until it returns. */
  private static List<Object> serve(Function<PendingRequest, Object> server, String... lines) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new StdioTransport(server, method -> {}, out)
        .serve(new ByteArrayInputStream(String.join("\n", lines).getBytes(UTF_8)));
    return out.toString(UTF_8).lines().map(Json::parse).toList();
  }

  private static List<String> ids(List<?> messages) {
    return messages.stream().map(message -> Json.text(Json.at(message, "id"))).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      not json                    | -32700
      {"method":"ping"            | -32700
      []                          | -32600
      42                          | -32600
      {"id":null}                 | -32600
      {"id":{},"method":"ping"}   | -32600
      {"id":true,"method":"ping"} | -32600
      """)
  void anErrorForAnUnreadableRequestHasNoId(String line, int code) {
    List<Object> out = serve(StdioTransportTest::echo, line, PING);
    assertThat(Json.map(out.get(0))).containsOnlyKeys("jsonrpc", "error");
    assertThat(Json.at(out.get(0), "error", "code")).isEqualTo(code);
    assertThat(ids(out)).containsExactly("", "next");
  }

  @Test
  void aBrokenRequestIsAnsweredUnderItsIdIfThatCanBeRead() {
    List<Object> out =
        serve(
            StdioTransportTest::echo,
            "{\"id\":1,\"method\":",
            "{\"id\":2}",
            call(3, "\"" + "x".repeat(17 << 20) + "\""));
    assertThat(ids(out)).containsExactly("1", "2", "3");
    assertThat(out)
        .extracting(each -> Json.at(each, "error", "code"))
        .containsExactly(-32700, -32600, -32600);
  }

  @Test
  void blankLinesNotificationsAndResponsesGetNoAnswer() {
    assertThat(
            ids(
                serve(
                    StdioTransportTest::echo,
                    "",
                    " \r",
                    "{\"method\":\"note\"}",
                    "[{\"method\":\"note\"}]",
                    "{\"id\":1,\"result\":{}}",
                    cancel(9),
                    PING)))
        .containsExactly("next");
  }

  @Test
  void aBatchIsAnsweredAsOneArrayWithoutItsCancelledCalls() {
    List<Object> out =
        serve(
            StdioTransportTest::untilCancelled,
            "[" + call(1, "{}") + "," + PING + ",7]",
            cancel(1));
    assertThat(out).hasSize(1);
    assertThat(ids(Json.list(out.get(0)))).containsExactly("next", "");
  }

  @Test
  void aMessageMayHoldAQuarterOfAMillionValues() {
    // The message, its id, method and params, and the array are five.
    Function<Integer, Object> answer =
        values ->
            serve(StdioTransportTest::echo, call(1, "{\"a\":[" + "0,".repeat(values - 6) + "0]}"))
                .get(0);
    assertThat(Json.map(answer.apply(250_000)).keySet()).contains("result");
    assertThat(Json.write(answer.apply(250_001)))
        .contains("\"id\":1", "-32600", "limit of 250000 JSON values");
  }

  @Test
  void aServerThatFailsIsAnsweredForWithoutItsMessage() {
    List<Object> out =
        serve(
            request -> {
              throw new StackOverflowError("secret");
            },
            call(1, "{}"),
            PING);
    assertThat(ids(out)).containsExactlyInAnyOrder("1", "next");
    assertThat(out)
        .allSatisfy(
            each -> assertThat(Json.write(each)).contains("-32603").doesNotContain("secret"));
  }

  @Test
  void aCancelledCallIsStoppedAndGetsNoResponse() {
    long start = System.nanoTime();
    assertThat(ids(serve(StdioTransportTest::untilCancelled, call(1, "{}"), cancel(1), PING)))
        .containsExactly("next");
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(5));
  }

  @Test
  void atTheEndOfInputACallReportsProgressForFiveSecondsAndIsThenCancelledAndAnswered() {
    long start = System.nanoTime();
    List<Object> out =
        serve(StdioTransportTest::untilCancelled, call(1, "{\"_meta\":{\"progressToken\":\"p\"}}"));
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(5));
    assertThat(ids(out)).startsWith("", "").endsWith("1");
    assertThat(Json.at(out.get(1), "params"))
        .isEqualTo(Map.of("progressToken", "p", "progress", 2, "message", "Running for 2 s"));
  }

  @Test
  void atMost256CallsRunAtOnceAndTheRestWaitWithoutHoldingUpAPing() {
    AtomicInteger started = new AtomicInteger();
    CompletableFuture<Integer> runningAtPing = new CompletableFuture<>();
    String calls =
        String.join("\n", IntStream.range(0, 300).mapToObj(id -> call(id, "{}")).toList());
    List<Object> out =
        serve(
            request -> {
              if (request.method.equals("ping")) {
                Threads.await(20_000, () -> started.get() >= 256);
                Threads.await(200, () -> started.get() > 256);
                runningAtPing.complete(started.get());
              } else {
                started.incrementAndGet();
                runningAtPing.join();
              }
              return echo(request);
            },
            calls,
            PING);
    assertThat(runningAtPing).isCompletedWithValue(256);
    assertThat(ids(out)).hasSize(301).doesNotHaveDuplicates();
  }
}

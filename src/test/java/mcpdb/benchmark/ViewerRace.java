package mcpdb.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import mcpdb.domain.text.Texts;
import mcpdb.testing.Jar;
import mcpdb.viewer.StagedLog;

/**
 * The viewer over 100,000 entries in one file, in a 256 MB heap. Each round starts a new process
 * and asks each question once, so no answer comes from an earlier one. The first page is timed from
 * when the address is printed.
 */
final class ViewerRace {
  private static final int ENTRIES = 100_000;
  private static final int ROUNDS = 5;

  private ViewerRace() {}

  static void run() throws IOException, InterruptedException {
    StagedLog log = stage();
    Map<String, String> questions = new LinkedHashMap<>();
    questions.put("First page, with the whole log's figures", "");
    questions.put("Slowest first", "sort=slowest");
    questions.put("Largest reply first", "sort=largest");
    questions.put("Refused calls", "outcome=refused");
    questions.put("Search for a rare text", "text=id%20%3D%2099998");
    questions.put(
        "Search of statements, for a word that replies hold too", "text=category&in=statements");
    questions.put("Search for a text that nearly all hold", "text=row");
    questions.put("The same in Chinese", "text=%E5%AE%B6%E5%85%B7");
    Map<String, double[]> times = new LinkedHashMap<>();
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    for (int round = 0; round < ROUNDS; round++) {
      Process viewer =
          Jar.with(
                  Map.of(),
                  List.of(
                      Jar.JAVA,
                      "-Xmx256m",
                      "-jar",
                      Jar.PATH.toString(),
                      "viewer",
                      "--dir",
                      log.folder().toString()))
              .start();
      String address = viewer.inputReader(UTF_8).readLine().replace("Call log viewer: ", "");
      long start = System.nanoTime();
      http.send(
          HttpRequest.newBuilder(URI.create(address)).build(),
          HttpResponse.BodyHandlers.discarding());
      for (Map.Entry<String, String> question : questions.entrySet()) {
        String page =
            http.send(
                    HttpRequest.newBuilder(
                            URI.create(
                                address.replace("/?", "/calls?" + question.getValue() + "&")))
                        .build(),
                    HttpResponse.BodyHandlers.ofString())
                .body();
        times.computeIfAbsent(question.getKey(), key -> new double[ROUNDS])[round] =
            (System.nanoTime() - start) / 1e6;
        if (!page.contains("\"logged\":" + ENTRIES) || !page.contains("\"gist\"")) {
          throw new IllegalStateException(page);
        }
        start = System.nanoTime();
      }
      viewer.destroy();
      viewer.waitFor();
    }
    Race.header(
        "The viewer on 100,000 entries (" + Texts.bytes((double) Files.size(log.file())) + ")",
        List.of("Question", "ms", "Target, ms"));
    times.forEach(
        (question, each) ->
            Race.row(
                List.of(
                    question,
                    Race.figure(Race.median(each)),
                    Race.median(each) < 1000 ? "1,000" : "1,000, **missed**")));
  }

  /** One call in 15 is refused, and the others have replies of 1 to 30 rows. */
  private static StagedLog stage() throws IOException {
    StagedLog log = new StagedLog(Files.createDirectories(Jar.PATH.resolveSibling("viewer-race")));
    Files.deleteIfExists(log.file());
    Random random = new Random(1);
    log.append(
        IntStream.range(0, ENTRIES)
            .mapToObj(
                n -> {
                  Instant time = StagedLog.START.plusMillis(500L * n);
                  int rows = 1 + random.nextInt(30);
                  return n % 15 == 0
                      ? StagedLog.call(
                          time,
                          "run_query",
                          "delete from orders where id = " + n,
                          0.1,
                          "refused",
                          "Refused: DELETE is not a read, and this server never writes.")
                      : StagedLog.call(
                          time,
                          "run_query",
                          "select * from "
                              + (n % 50 == 1 ? "category" : "product")
                              + " where shop_id = "
                              + n
                              + " order by created desc",
                          random.nextInt(50_000) / 100.0,
                          "ok",
                          IntStream.range(0, rows)
                              .mapToObj(
                                  row ->
                                      random.nextInt(1_000_000)
                                          + ",\"Chair, oak\",家具,2026-03-02 09:00:00\n")
                              .collect(
                                  joining(
                                      "",
                                      "id,name,"
                                          + (n % 4 == 0 ? "category" : "kind")
                                          + ",created\n",
                                      "\n" + rows + " rows · shop/main")));
                }));
    return log;
  }
}

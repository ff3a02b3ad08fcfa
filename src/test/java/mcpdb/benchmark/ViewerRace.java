package mcpdb.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import mcpdb.testing.Jar;

/** The viewer's first page over a short log and a long one, in a 256 MB heap. */
final class ViewerRace {
  private ViewerRace() {}

  static void run() throws IOException {
    String line =
        Files.readAllLines(Path.of("src/test/resources/call-log-v1/calls-2027-01-02.jsonl")).get(0);
    List<URI> pages = new ArrayList<>();
    for (int entries : new int[] {1000, 100_000}) {
      Path folder = Files.createDirectories(Jar.PATH.resolveSibling("log-" + entries));
      Files.write(folder.resolve("calls-2027-01-02.jsonl"), Collections.nCopies(entries, line));
      String greeting =
          Jar.process(Map.of(), "viewer", "--dir", folder.toString())
              .start()
              .inputReader(UTF_8)
              .readLine();
      pages.add(URI.create(greeting.substring(greeting.indexOf("http")).replace("/?", "/calls?")));
    }
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    double[] times =
        Race.medians(
            2,
            20,
            5,
            (who, n) -> {
              long start = System.nanoTime();
              String page =
                  http.sendAsync(
                          HttpRequest.newBuilder(pages.get(who)).build(),
                          HttpResponse.BodyHandlers.ofString())
                      .join()
                      .body();
              if (!page.contains("run_query")) {
                throw new IllegalStateException(page);
              }
              return (System.nanoTime() - start) / 1e6;
            });
    Race.header(
        "The viewer's first page", List.of("1,000 entries, ms", "100,000 entries, ms", "Growth"));
    Race.row(
        List.of(Race.figure(times[0]), Race.figure(times[1]), Race.ratio(times[1] / times[0])));
  }
}

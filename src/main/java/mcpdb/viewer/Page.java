package mcpdb.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import mcpdb.domain.file.Resources;

/** The page with its style and script set in, and the policy that lets exactly those two run. */
record Page(String html, String policy) {
  private static final List<String> SCRIPTS =
      List.of("format", "address", "server", "figures", "detail", "list", "page");

  static Page load() {
    String style = resource("page.css");
    StringBuilder parts = new StringBuilder("\"use strict\";\n");
    for (String job : SCRIPTS) {
      parts.append(resource(job + ".js"));
    }
    String script = parts.toString();
    return new Page(
        resource("page.html")
            .replace("<style></style>", "<style>" + style + "</style>")
            .replace("<script></script>", "<script>" + script + "</script>"),
        "default-src 'none'; script-src "
            + hash(script)
            + "; style-src "
            + hash(style)
            + "; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'");
  }

  /** A browser hashes the text after it has made all line ends alike, as these already are. */
  private static String resource(String name) {
    return Resources.text(Page.class, name);
  }

  private static String hash(String text) {
    try {
      return "'sha256-"
          + Base64.getEncoder()
              .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)))
          + "'";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}

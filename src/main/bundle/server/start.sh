# Starts the server on macOS and Linux. The manifest hands this file to /bin/sh, so it needs no
# execute bit, which a host may drop when it unpacks the bundle.
here=${0%/*}
jar=$here/mcp-db-server.jar

# Without a locale, Java on Linux reads only ASCII in paths and passwords.
if [ -z "$LC_ALL$LC_CTYPE$LANG" ] && [ ! -d /System/Library ]; then
  export LC_CTYPE=C.UTF-8
fi

# A desktop app does not get the PATH of the user's shell, so the usual places are tried too.
for java in \
  "${JAVA_HOME:+$JAVA_HOME/bin/java}" \
  "$(command -v java)" \
  "$HOME"/.sdkman/candidates/java/*/bin/java \
  "$HOME"/.local/share/mise/installs/java/*/bin/java \
  "$HOME"/.asdf/installs/java/*/bin/java \
  "$HOME"/.jdks/*/bin/java \
  "$HOME"/Library/Java/JavaVirtualMachines/*/Contents/Home/bin/java \
  /Library/Java/JavaVirtualMachines/*/Contents/Home/bin/java \
  /opt/homebrew/opt/openjdk*/bin/java \
  /usr/local/opt/openjdk*/bin/java \
  /usr/lib/jvm/*/bin/java; do
  # The dry run fails on a Java that is too old, and on the stub that macOS has in place of one.
  if [ -x "$java" ] && "$java" --dry-run -jar "$jar" </dev/null >&2; then
    exec "$java" "@$here/jvm.options" -jar "$jar"
  fi
done

echo "mcp-db-server found no Java 17 or newer. Install one, and restart the app." >&2
exit 1

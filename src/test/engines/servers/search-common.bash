# Shared by the search engines, which also take PORT+1.
dependency=org.apache.maven.plugins:maven-dependency-plugin:3.11.0

install_elasticsearch_zip() {
  [[ -d $home/elasticsearch-$1 ]] || mvn -B -q $dependency:unpack -DoutputDirectory="$home" \
    -Dartifact="org.elasticsearch.distribution.integ-test-zip:elasticsearch:$1:zip" >&2
}
install_elasticsearch_jars() { # version 9 has no zip: lay one out from its jars
  local to=$home/elasticsearch-$1 netty=$home/elasticsearch-$1/modules/transport-netty4
  [[ -x $to/bin/elasticsearch ]] && return
  install_elasticsearch_zip 8.19.21
  mkdir -p "$to"/{bin,config,lib/platform} "$netty"
  mvn -B -q -f "$here/es9.pom.xml" $dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory="$to/lib" >&2
  mv "$to"/lib/{netty-*,transport-netty4-*,elasticsearch-ssl-config-*} "$netty"
  cp -a "$home/elasticsearch-8.19.21/lib/platform/linux-x64" "$to/lib/platform"
  rm "$to/lib/platform/linux-x64/libvec.so"
  printf '%s\n' name=transport-netty4 description=http "version=$1" "elasticsearch.version=$1" java.version=21 \
    classname=org.elasticsearch.transport.netty4.Netty4Plugin >"$netty/plugin-descriptor.properties"
  "$jdk25/bin/javac" -proc:none -cp "$to/lib/*" -d "$to/launcher" "$here/Es9Node.java"
  cat >"$to/bin/elasticsearch" <<'LAUNCHER'
#!/usr/bin/env bash
cd "$(dirname "$0")/.."
exec "$ES_JAVA_HOME/bin/java" $ES_JAVA_OPTS --enable-native-access=ALL-UNNAMED --add-modules=jdk.incubator.vector \
  -Des.path.home="$PWD" -Des.nativelibs.path="$PWD/lib/platform/linux-x64" -Djava.io.tmpdir="$ES_TMPDIR" \
  -cp "lib/*:launcher" Es9Node "$PWD"
LAUNCHER
  chmod +x "$to/bin/elasticsearch"
}
start_search() { # distribution folder, program, JDK, extra setting
  local options="-Xms640m -Xmx640m -XX:TieredStopAtLevel=1"
  cp -a "$1" node
  mkdir -p node/{plugins,logs} tmp
  # A random node id, which replies show, could spell a marker that the mask tests look for.
  # The breaker on real memory counts garbage too, and so refuses requests after a large test.
  printf '%s\n' "discovery.type: single-node" "network.host: 127.0.0.1" "http.port: $port" \
    "transport.port: $((port + 1))" "cluster.routing.allocation.disk.threshold_enabled: false" \
    "indexing_pressure.memory.limit: 50%" "node.id.seed: 1" \
    "indices.breaker.total.use_real_memory: false" "${4:-}" >"node/config/$2.yml"
  own
  launch env -u JAVA_TOOL_OPTIONS {OPENSEARCH,ES}_JAVA_HOME="$3" {OPENSEARCH,ES}_JAVA_OPTS="$options" \
    {OPENSEARCH,ES}_TMPDIR="$dir/tmp" "node/bin/$2"
  await grep -q '\] started' log
  echo "$2://127.0.0.1:$port"
}

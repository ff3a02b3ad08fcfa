# Serves HTTPS and stores users and API keys. The administrator is admin, with the password test-pw.
# The argument is a folder with ca.pem, server.pem and server.key. A client's certificate needs the trial licence.
source "$here/search-common.bash"
version=8.19.21 jdk=$(conda openjdk=17)/lib/jvm module=secured/modules/analysis-stand-in
install_elasticsearch_zip $version
cp -a "$home/elasticsearch-$version" secured
mkdir $module
"$jdk/bin/javac" -proc:none -cp 'secured/lib/*' -d classes "$here/AnalysisStandIn.java"
"$jdk/bin/jar" cf $module/stand-in.jar -C classes .
printf '%s\n' name=analysis-stand-in description=analysis version=$version elasticsearch.version=$version java.version=17 \
  classname=AnalysisStandIn >$module/plugin-descriptor.properties
cp "$1"/{ca.pem,server.pem,server.key} secured/config
echo admin:test-pw >secured/config/users
echo superuser:admin >secured/config/users_roles
start_search secured elasticsearch "$jdk" "xpack.license.self_generated.type: trial
xpack.security:
  enabled: true
  http.ssl: {enabled: true, certificate: server.pem, key: server.key, certificate_authorities: [ca.pem], client_authentication: optional}
  authc.realms: {file.file.order: 0, native.native.order: 1, pki.pki.order: 2}" >/dev/null
echo "elasticsearch+https://localhost:$port"

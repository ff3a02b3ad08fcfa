source "$here/search-common.bash"
[[ $name == es7 ]] && version=7.17.29 || version=8.19.21
jdk=$(conda openjdk=17)/lib/jvm # these builds do not start on 24 and later
install_elasticsearch_zip $version
start_search "$home/elasticsearch-$version" elasticsearch "$jdk" "xpack.security.enabled: false"

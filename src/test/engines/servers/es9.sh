source "$here/search-common.bash"
jdk25=$(conda openjdk=25)/lib/jvm
install_elasticsearch_jars 9.5.3
start_search "$home/elasticsearch-9.5.3" elasticsearch "$jdk25"

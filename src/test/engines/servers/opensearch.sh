source "$here/search-common.bash"
prefix=$(conda opensearch=3.5)
start_search "$prefix/libexec/opensearch" opensearch "$prefix/lib/jvm"

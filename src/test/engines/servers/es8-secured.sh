# With accounts from files: admin, and mcp_reader with the role that is the argument, both with the password test-pw.
source "$here/search-common.bash"
install_elasticsearch_zip 8.19.21
cp -a "$home/elasticsearch-8.19.21" secured
printf '%s\n' admin:test-pw mcp_reader:test-pw >secured/config/users
printf '%s\n' superuser:admin mcp_reader:mcp_reader >secured/config/users_roles
echo "mcp_reader: $1" >secured/config/roles.yml
start_search secured elasticsearch "$(conda openjdk=17)/lib/jvm" "xpack.security.enabled: true"

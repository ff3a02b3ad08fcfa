# The oldest version that is supported.
TEST_MYSQL_VERSION=5.7
source "$here/mysql.sh"

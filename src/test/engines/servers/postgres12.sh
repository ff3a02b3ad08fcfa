# The oldest version that is supported.
TEST_POSTGRES_VERSION=12
source "$here/postgres.sh"

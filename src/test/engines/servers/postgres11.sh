# One version below the oldest that is supported.
TEST_POSTGRES_VERSION=11
source "$here/postgres.sh"

# One version below the oldest that is supported.
postgres_bin=$(conda postgresql=11)/bin
source "$here/postgres.sh"

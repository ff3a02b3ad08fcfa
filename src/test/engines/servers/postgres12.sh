# The oldest version that is supported. Its package does not ask for the time zones that it needs.
postgres_bin=$(conda postgresql=12.3 tzdata)/bin
# The tests log in by SCRAM, and this version would store passwords as MD5.
source "$here/postgres.sh" -c password_encryption=scram-sha-256 "$@"

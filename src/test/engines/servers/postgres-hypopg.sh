# Only Debian builds HypoPG, so the server is Debian's too.
[[ -f /usr/share/postgresql/15/extension/hypopg.control ]] || debian hypopg postgresql-15-hypopg
postgres_bin=/usr/lib/postgresql/15/bin
source "$here/postgres.sh"

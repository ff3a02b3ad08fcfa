prefix=$(conda postgis=3.6 pgvector=0.8 postgresql=18)
postgres_bin=$prefix/bin
source "$here/postgres.sh"

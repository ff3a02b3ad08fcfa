source "$here/es7.sh"

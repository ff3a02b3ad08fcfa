# A bastion that only forwards. The arguments are a folder with host_key, authorized_keys and hosts, then sshd's own.
# It is unpacked and not installed, since installing would start a service. nss_wrapper gives it the hosts file.
root=$home/sshd
if [[ ! -d $root ]]; then
  need apt-get dpkg
  ((EUID)) || apt-get update -qq >&2
  apt-get download -qq openssh-server libwrap0 libnss-wrapper >&2
  for package in *.deb; do dpkg -x "$package" unpacked; done
  mv -T unpacked "$root"
fi
cp "$1"/{host_key,authorized_keys,hosts} . && own
libraries=$root/usr/lib/x86_64-linux-gnu
# sshd leaves the folder by which stop knows its process, so a shell stays there in its place.
launch bash -c 'trap "kill \$!; wait" TERM; "$@" & wait' - \
  env LD_LIBRARY_PATH="$libraries" LD_PRELOAD="$libraries/libnss_wrapper.so" NSS_WRAPPER_HOSTS="$dir/hosts" \
  "$root/usr/sbin/sshd" -D -e -f /dev/null -h "$dir/host_key" -o "ListenAddress=127.0.0.1:$port" -o PidFile=none \
  -o "AuthorizedKeysFile=$dir/authorized_keys" -o StrictModes=no -o PasswordAuthentication=no -o MaxSessions=0 "${@:2}"
await grep -q 'Server listening' log
echo "ssh://$("${unprivileged[@]}" id -un)@127.0.0.1:$port"

#!/bin/sh
# Runs stancegraph as the owner of the mounted folder, since a study is private to whoever writes it.
set -eu
if [ "$(id -u)" = 0 ]; then
  exec setpriv --reuid "$(stat -c %u .)" --regid "$(stat -c %g .)" --clear-groups stancegraph "$@"
fi
exec stancegraph "$@"

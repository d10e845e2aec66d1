#!/bin/sh
# Does what the documentation of the postgres image says of its variables, its user and its folders.
set -eu
if [ -n "${POSTGRES_PASSWORD_FILE:-}" ]; then
  POSTGRES_PASSWORD=$(cat "$POSTGRES_PASSWORD_FILE")
  export POSTGRES_PASSWORD POSTGRES_PASSWORD_FILE=
fi
if [ "$(id -u)" = 0 ]; then
  install -d -m 1777 /tmp
  install -d -m 755 "${PGDATA%/*}"
  install -d -o 999 -g 999 -m 700 "$PGDATA"
  exec setpriv --reuid=999 --regid=999 --clear-groups sh "$0"
fi
if [ ! -s "$PGDATA/PG_VERSION" ]; then
  echo "${POSTGRES_PASSWORD:?}" >/tmp/password
  initdb --username="$POSTGRES_USER" --pwfile=/tmp/password --encoding=UTF8 --locale=C.UTF-8 --no-sync
  echo "CREATE DATABASE \"$POSTGRES_DB\"" | postgres --single postgres
  printf 'local all all trust\nhost all all all scram-sha-256\n' >"$PGDATA/pg_hba.conf"
fi
exec postgres -c 'listen_addresses=*' -k /tmp

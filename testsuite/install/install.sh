#!/bin/bash
# Installs from the source package into DESTDIR, deletes the sources, and uses the plugin by name.
. "$ROOT/testsuite/lib/install.sh"

make_in "$ROOT" dist
mkdir source
tar -xf build/polyplug-*.tar.gz -C source --strip-components=1
make_in source install DESTDIR="$PWD/root"
rm -r source

# GCC looks for plugins relative to its driver, so a copy of that makes DESTDIR the system.
driver=$(realpath "$(command -v "$CC")")
plugins=$(realpath "$($CC -print-file-name=plugin)")
cp -r root system
install -D "$driver" "system$driver"
find "${plugins%/*}" -mindepth 1 -maxdepth 1 ! -name plugin \
  -exec ln -s -t "system${plugins%/*}" {} +
cc1=$(realpath "$($CC -print-prog-name=cc1)")
mkdir -p "system${cc1%/*}" && ln -sf "$cc1" "system$cc1"
link=$(cd root && find . -type l -name polyplug.so -printf '/%P')

check "-fplugin=polyplug" builds_matmul "system$driver" -fplugin=polyplug \
  -fno-use-linker-plugin --sysroot="$($CC -print-sysroot)/"
check "-fplugin=polyplug.so" builds_matmul env LD_LIBRARY_PATH="$PWD/system${link%/*}" \
  "$CC" -fplugin=polyplug.so
searched() {
  ld.so --help | sed -n 's/^ *\(.*\) (system search path)/\1/p'
  readelf -d "$cc1" | sed -n "s|.*\[.ORIGIN\(.*\)]|${cc1%/*}\1|p" | xargs -r realpath
}
check "dlopen searches the link's folder" grep -xF "${link%/*}" <(searched)
check "no template is left unfilled" not grep -rIE '@[A-Z_]+@' root
check "no file names DESTDIR" not grep -rIF "$PWD" root

page=root/usr/local/share/man/man1/polyplug.1
if command -v man >/dev/null; then
  check "the man page is well formed" test -z "$(man --warnings -l $page 2>&1 >/dev/null)"
fi
has_entries() {
  for word; do
    sed 's/\\-/-/g' $page | grep -qE "^\.B[IR]? \"?$word\b" || { echo "$word is missing" && return 1; }
  done
}
mapfile -t options < <($CC -fplugin="$PLUGIN" -fplugin-arg-polyplug-help -fsyntax-only -xc /dev/null 2>&1 |
  sed -n 's/^  \([a-z-]\+\).*/\1/p')
check "the man page has every option" has_entries "${options[@]:?}"
mapfile -t steps < <(sed -n 's/^    {"\([a-z]*\)",.*/\1/p' "$ROOT/core/script/table.c")
check "the man page has every step" has_entries "${steps[@]:?}"

make_in "$ROOT" uninstall DESTDIR="$PWD/root"
check "uninstall leaves no file" test -z "$(find root ! -type d)"

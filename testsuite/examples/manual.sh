#!/bin/bash
# Compiles the examples of the README and the manual, and runs their console sessions.  The words
# after a fence say what must happen; doc/testing.md lists them.  PAGES picks the pages.
. "$ROOT/testsuite/lib/test.sh"

# compiles_as LANGUAGE VERDICT FILE
compiles_as() {
  local language=$1 verdict=$2 file=$3 command status=0
  case $language in
  c) command=("$CC" -xc -include{math,stddef,stdint,stdio,stdlib}.h) ;;
  c++) command=("$CXX" -xc++ -include{math,stddef,stdint,stdio,stdlib}.h) ;;
  fortran) command=("$FC" -xf95 -ffree-form -fplugin-arg-polyplug-auto) ;;
  esac
  "${command[0]}" -fplugin="$PLUGIN" "${command[@]:1}" -O2 -fopenmp -fopt-info-loop-optimized \
    -fdiagnostics-plain-output -S "$file" -o /dev/null 2>said || status=$?
  cat said
  ! grep -q 'internal compiler error' said || return
  if [ -z "$verdict" ]; then
    verdict=unchanged
    ! grep -qE '(#pragma +|_Pragma\(")(poly|scop)|^ *end do' "$file" || verdict=transformed
  fi
  case $verdict/$status in
  transformed/0) ! grep -q 'warning:' said && grep -q 'optimized: polyplug:' said ;;
  unchanged/0) ! grep -qE 'warning:|optimized: polyplug:' said ;;
  unproven/0) grep -q 'warning:.*left as written' said ;;
  illegal/1) grep -q 'error:.*dependence' said ;;
  mistaken/1) ! grep -q 'error:.*dependence' said ;;
  *) false ;;
  esac
}

without_spacing() {
  sed "s/‘\|’/'/g" | tr -d ' \t\n'
}

# What follows each `$ command` of the block is in its output, in order.
session_holds() {
  local line more rest='' piece is_run=''
  while read -r line; do
    while [[ $line == '$ '*\\ ]] && read -r more; do
      line=${line%\\}$more
    done
    if [[ $line =~ ^\$\ (make|sudo) ]]; then
      is_run=''
    elif [[ $line == '$ '* ]]; then
      is_run=yes
      rest=$(bash -c "${line#$ }" </dev/null 2>&1 | tee output | without_spacing) || true
      cat output
      ! grep -q 'error:' output || grep -q error block || return
    elif [ "$is_run" ]; then
      for piece in $(without_spacing <<<"$line" | sed 's/\.\.\./ /g'); do
        [[ $rest == *"$piece"* ]] || { echo "not in the output: $line" && return 1; }
        rest=${rest#*"$piece"}
      done
    fi
  done <<<"$(<block)"
}

# check_block PLACE LANGUAGE WORD...: the block's text is in the file `block`.
check_block() {
  local place=$1 language=${2:-} verdict='' word
  for word in "${@:3}"; do
    case $word in
    *.*) cp block "$word" ;;
    *) verdict=$word ;;
    esac
  done
  if [[ $language == fortran ]] && ! command -v "$FC" >/dev/null; then
    echo "UNSUPPORTED: $place"
  elif [[ $language =~ ^(c|c\+\+|fortran)$ ]]; then
    check "$place" compiles_as "$language" "$verdict" block
  elif [[ $language == console ]]; then
    check "$place" session_holds
  fi
}

check_page() {
  local line number=0 fence=()
  while IFS= read -r line; do
    number=$((number + 1))
    if [[ ! $line =~ ^\ *\`\`\`(.*) ]]; then
      [ ${#fence[@]} = 0 ] || printf '%s\n' "$line" >>block
    elif [ ${#fence[@]} = 0 ]; then
      read -ra fence <<<"$1:$number ${BASH_REMATCH[1]}"
      : >block
    else
      check_block "${fence[@]}" </dev/null
      fence=()
    fi
  done <"$ROOT/$1"
}

# The sessions say `gcc`, and mean the compiler that the plugin was built for.
mkdir bin
for pair in "gcc $CC" "g++ $CXX" "gfortran $FC"; do
  ln -s "$(command -v "${pair#* }" || echo missing)" "bin/${pair%% *}"
done
PATH=$PWD/bin:$PATH
pages=${PAGES:-$(cd "$ROOT" && echo README.md doc/*.md)}
set -f
for page in $pages; do
  mkdir -p "$page"
  ln -s "$PLUGIN" "$page/polyplug.so"
  ln -s "$ROOT/examples" "$page/examples"
  (cd "$page" && check_page "$page")
done

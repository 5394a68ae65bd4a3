bug() { echo "The bug shows."; exit 1; }

fine() { echo "The bug does not show."; exit 0; }

untestable() { echo "Cannot tell: $*" >&2; exit 125; }

need() {
  for program; do type -P "$program" > /dev/null || untestable "$program is not on the path"; done
}

# Runs one of IREE's programs. A pipeline's status would not tell a crash or a hang.
watch() {
  timeout "$seconds" "$@"
  local status=$?
  case $status in
    124) echo "$1 timed out after $seconds s" >&2 ;;
    13[2-69]) echo "$1 crashed with signal $((status - 128))" >&2 ;;
  esac
  return $status
}

# Whether the step that has just failed printed this.
said() { LC_ALL=C grep -a -E -q -e "$1" "$log"; }

# Ends the script after a step that failed. It is the bug if the step printed $1.
failed() {
  head -n 60 "$log" | cut -c 1-400 >&2
  if [ -n "$1" ] && said "$1"; then bug; fi
  untestable "a step failed in another way; see $PWD/$log"
}

knows() { command iree-compile --help-hidden | grep -E "^ +$1[= ]" > /dev/null; }

# The first of these spellings of a flag that this compiler has.
spelling() {
  for flag; do knows "$flag" && break; done
  echo "$flag"
}

# Dated releases come before 2.9.0, and a build with no version comes last.
older_than() {
  local version
  version=$(command iree-compile --version | sed -n 's/.*compiler version \([0-9][0-9.]*\).*/\1/p')
  [ -n "$version" ] && [ "$version" != "$1" ] &&
    printf '%s\n' "$version" "$1" | sed 's/^20[0-9]\{6\}/0.&/' | sort -C -V
}

# As lit's: the program has to fail, and with --crash to crash.
not() {
  if [ "$1" = --crash ]; then "${@:2}"; (($? > 128)); else "$@"; (($? > 0 && $? < 124)); fi
}

npy_shape() { LC_ALL=C grep -a -m 1 -o "'shape': *([^)]*)" "$1" | tr -cs 0-9 ' ' | xargs; }

# The bits of each element of a .npy or a raw file, whose elements have $2 bytes.
elements() {
  case $1 in *.npy) LC_ALL=C tail -n +2 "$1" ;; *) cat "$1" ;; esac | od -A n -v -t "d$2"
}

# compare NAME ACTUAL EXPECTED BYTES SETTING...; compare.awk describes the settings.
compare() {
  [ -f "$2" ] || untestable "this iree-run-module did not write $2"
  if [[ $3 == *.npy && $(npy_shape "$2") != "$(npy_shape "$3")" ]]; then
    echo "$1: shape [$(npy_shape "$2")], expected [$(npy_shape "$3")]"
    bug
  fi
  elements "$2" "$4" > "$out/actual.txt" && elements "$3" "$4" > "$out/expected.txt" ||
    untestable "cannot read $2 and $3"
  compare_bits "$1" "${@:5}"
}

# compare_scalar NAME POSITION EXPECTED-BITS SETTING...
compare_scalar() {
  sed -n 's/^\(result\[[0-9]*\]: \)\{0,1\}i[0-9]*=//p' "$out/printed.txt" | sed -n "$2p" \
    > "$out/actual.txt"
  [ -s "$out/actual.txt" ] || untestable "this iree-run-module did not print $1"
  echo "$3" > "$out/expected.txt"
  compare_bits "$1" "${@:4}"
}

compare_bits() {
  awk -f compare.awk name="$1" "${@:2}" "$out/expected.txt" "$out/actual.txt"
  case $? in 0) ;; 10) bug ;; *) untestable "awk failed" ;; esac
}

# limit METRIC BUDGET, for the kernels that the compile has dumped.
limit() {
  awk -f kernels.awk metric="$1" budget="$2" "$out/executable-targets.mlir" "$out"/dumps/*.rocmasm
  case $? in 0) ;; 10) bug ;; *) untestable "the compiler dumped no assembly to measure" ;; esac
}

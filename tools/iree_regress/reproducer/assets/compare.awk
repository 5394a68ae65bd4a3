# Compares the elements of a value with the expected ones, and exits with 10 if any differs.
# The first file holds the bits of each expected element as an integer, the second the actual ones.
# An element passes if |actual - expected| <= atol + rtol * |expected|. A NaN matches only a NaN,
# and an infinity only itself.
#
#   bits        the width of an element; `signed` is 1 for a signed integer
#   mantissa    for a float, the width of its mantissa; `bias` is that of its exponent
#   specials    for a float with no infinity: "fn" or "fnuz", as in the name of its type
#   complex     1 if the elements are pairs of floats
#   flush       an expected value up to this size may come back as zero

function abs(x) { return x < 0 ? -x : x }

function special(x) { return x == "nan" || x == "inf" || x == "-inf" }

function decode(n,    negative, exponent, fraction, top) {
  if (!mantissa && bits == 64) return n < 0 && !signed ? n + 2 ^ 64 : n + 0
  if (bits < 64) n %= 2 ^ bits
  if (n < 0) n += 2 ^ bits
  negative = n >= 2 ^ (bits - 1)
  if (!mantissa) return negative && signed ? n - 2 ^ bits : n
  if (negative) n -= 2 ^ (bits - 1)
  if (n >= 2 ^ (bits - 1)) return "nan"  # An f64 of all ones, which awk has rounded up.
  exponent = int(n / 2 ^ mantissa)
  fraction = n / 2 ^ mantissa - exponent
  top = exponent == 2 ^ (bits - 1 - mantissa) - 1
  if (!specials && top) return fraction ? "nan" : negative ? "-inf" : "inf"
  if (specials == "fn" && n == 2 ^ (bits - 1) - 1) return "nan"
  if (specials == "fnuz" && negative && !n) return "nan"
  n = exponent ? (1 + fraction) * 2 ^ (exponent - bias) : fraction * 2 ^ (1 - bias)
  return negative ? -n : n
}

function magnitude(x, y,    larger) {
  if (special(x) || special(y)) return abs(x)
  larger = abs(x) > abs(y) ? abs(x) : abs(y)
  return larger ? larger * sqrt((x / larger) ^ 2 + (y / larger) ^ 2) : 0
}

function differs(actual, expected, size) {
  if (special(actual) || special(expected)) return actual != expected
  if (actual == 0 && abs(expected) <= flush + 0) return 0
  return abs(actual - expected) > atol + rtol * size
}

BEGIN { CONVFMT = "%.9g"; count = seen = 0 }

FILENAME == ARGV[ARGC - 2] { for (f = 1; f <= NF; f++) want[count++] = $f; next }

{
  for (f = 1; f <= NF; f++) {
    i = seen++
    if ($f "" == want[i] "") continue
    actual = decode($f); expected = decode(want[i]); size = abs(expected)
    if (complex) size = magnitude(expected, decode(want[i + 1 - i % 2 * 2]))
    # awk's numbers do not hold 64 bits, so there the text decides.
    if (bits == 64 && !mantissa && !(atol + rtol)) { actual = $f; expected = want[i] }
    else if (!differs(actual, expected, size)) continue
    if (wrong++ < 5) print name ": element " i " is " actual ", expected " expected
  }
}

END {
  if (seen != count) { print name ": " seen " elements, expected " count; exit 10 }
  if (wrong) { print name ": " wrong " of " count " elements differ"; exit 10 }
}

# The head of a Markdown table with a column for each variant.  Follows records.awk.

function print_header(first,    v, rule) {
  printf "\n| %-24s | %10s |", "kernel", first
  rule = "| --- | ---: |"
  for (v = 2; v <= n_variants; v++) {
    printf " %10s |", variants[v]
    rule = rule " ---: |"
  }
  print "\n" rule
}

# Prints the matrix product against OpenBLAS.  Follows records.awk; a kernel's name is its size.

END {
  print "\nA double matrix product, in GFLOP/s\n"
  print "| size | threads | OpenBLAS | polyplug | ratio |\n| ---: | ---: | ---: | ---: | ---: |"
  for (k = 1; k <= n_kernels; k++)
    for (v = 1; v < n_variants; v += 2) {
      n = kernels[k]
      split(variants[v], part)
      theirs = 2e-9 * n * n * n / seconds[n, variants[v]]
      ours = 2e-9 * n * n * n / seconds[n, variants[v + 1]]
      printf "| %4d | %7d | %8.1f | %8.1f | %5s |\n", n, part[2], theirs, ours,
             is_timed(n, variants[v + 1]) ? sprintf("%.2f", ours / theirs) : "WRONG"
    }
  exit polyplug_is_wrong > 0
}

# Prints the compile times.  Follows columns.awk.

END {
  print "\nSeconds to compile"
  print_header("gcc")
  for (k = 1; k <= n_kernels; k++) {
    printf "| %-24s |", kernels[k]
    for (v = 1; v <= n_variants; v++)
      if ((kernels[k], variants[v]) in compile_seconds)
        printf " %10.2f |", compile_seconds[kernels[k], variants[v]]
      else
        printf " %10s |", "-"
    print ""
  }
  print ""
}

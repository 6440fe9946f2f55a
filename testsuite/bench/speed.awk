# Prints the kernels' speed-ups.  Follows columns.awk.

function print_speed_ups(    k, v, log_sum, count) {
  print_header("gcc, ms")
  for (k = 1; k <= n_kernels; k++) {
    printf "| %-24s | %10.4g |", kernels[k], 1000 * seconds[kernels[k], "gcc 1"]
    for (v = 2; v <= n_variants; v++) {
      if (!is_timed(kernels[k], variants[v])) {
        printf " %10s |", (kernels[k], variants[v]) in wrong ? "WRONG" : "-"
        continue
      }
      printf " %10.2f |", speed_up(kernels[k], variants[v])
      log_sum[v] += log(speed_up(kernels[k], variants[v]))
      count[v]++
    }
    print ""
  }
  printf "| %-24s | %10s |", "geometric mean", ""
  for (v = 2; v <= n_variants; v++)
    printf " %10.2f |", count[v] ? exp(log_sum[v] / count[v]) : 0
  print "\n"
}

# The speed-up of the fastest other compiler on at most THREADS threads.
function best_peer(kernel, threads,    v, part, best) {
  best = 1
  for (v = 2; v <= n_variants; v++) {
    split(variants[v], part)
    if (part[1] != "polyplug" && part[2] <= threads && is_timed(kernel, variants[v]) &&
        speed_up(kernel, variants[v]) > best)
      best = speed_up(kernel, variants[v])
  }
  return best
}

function print_lead(    k, v, part, log_sum) {
  for (v = 2; v <= n_variants; v++) {
    split(variants[v], part)
    if (part[1] != "polyplug")
      continue
    log_sum = 0
    for (k = 1; k <= n_kernels; k++)
      log_sum += log(speed_up(kernels[k], variants[v]) / best_peer(kernels[k], part[2]))
    printf "%s over the best other compiler on each kernel: %.2f\n", variants[v],
           exp(log_sum / n_kernels)
  }
}

END {
  print_speed_ups()
  print_lead()
  exit polyplug_is_wrong > 0
}

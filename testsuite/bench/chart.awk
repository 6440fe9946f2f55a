# Draws the speed-ups as an SVG dot chart on a logarithmic axis.  Follows records.awk.

function x_of(ratio) {
  return left + (width - left - 20) * log(ratio / least) / log(most / least)
}

function text(x, y, anchor, words) {
  gsub(/&/, "\\&amp;", words)
  gsub(/</, "\\&lt;", words)
  printf "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y + 4, anchor, words
}

function line(x1, y1, x2, y2, colour) {
  printf "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s'/>\n", x1, y1, x2, y2, colour
}

# A compiler has a colour; its dot is hollow for one thread.
function dot(x, y, variant,    part) {
  split(variant, part)
  printf "<circle cx='%.1f' cy='%.1f' r='4.5' stroke-width='1.6' stroke='%s' fill='%s'/>\n", x, y,
         colours[part[1]], part[2] == 1 ? "none" : colours[part[1]]
}

function fit_axis(    k, v) {
  least = 0.5
  most = 2
  for (k = 1; k <= n_kernels; k++)
    for (v = 2; v <= n_variants; v++) {
      while (is_timed(kernels[k], variants[v]) && speed_up(kernels[k], variants[v]) < least)
        least /= 2
      while (is_timed(kernels[k], variants[v]) && speed_up(kernels[k], variants[v]) > most)
        most *= 2
    }
}

END {
  colours["graphite"] = "#999999"
  colours["polly"] = "#e69f00"
  colours["polyplug"] = "#0072b2"
  width = 800
  left = 170
  top = 40
  bottom = top + 22 * n_kernels
  fit_axis()
  printf "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' ", width, bottom + 50
  print "font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' fill='white'/>"
  for (ratio = least; ratio <= most; ratio *= 2) {
    line(x_of(ratio), top, x_of(ratio), bottom, ratio == 1 ? "black" : "#dddddd")
    text(x_of(ratio), bottom + 12, "middle", ratio < 1 ? "1/" 1 / ratio : ratio)
  }
  text((left + width) / 2, bottom + 34, "middle", "speed-up over gcc, by compiler and threads")
  for (v = 2; v <= n_variants; v++) {
    dot(left + 100 * (v - 2), 18, variants[v])
    text(left + 100 * (v - 2) + 10, 18, "start", variants[v])
  }
  for (k = 1; k <= n_kernels; k++) {
    y = top + 22 * k - 11
    line(left, y, width - 20, y, "#eeeeee")
    text(left - 10, y, "end", kernels[k])
    for (v = 2; v <= n_variants; v++)
      if (is_timed(kernels[k], variants[v]))
        dot(x_of(speed_up(kernels[k], variants[v])), y, variants[v])
  }
  print "</svg>"
}

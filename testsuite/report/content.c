/* What a text report says of each verdict.
   { dg-additional-options "-fopenmp -fplugin-arg-polyplug-report=report.txt" }
   { dg-additional-options "-fplugin-arg-polyplug-illegal=warn" } */
void opaque(int);

void applied(int n, double *a, const double *b)
{
#pragma poly tile(8, 8) wavefront
  for (int i = 2; i < n; i++) {
    for (int j = n - 2; j >= 0; j--)
      a[i * n + j] = a[(i - 2) * n + j] + a[i * n + j + 1] * b[j]; /* a ) in a comment */
  }                                                                /* the last line */
  opaque(1234);
}

void illegal(int n, double *x)
{
#pragma poly reverse /* { dg-warning "dependence" } */
  for (int i = 0; i < n; i++)
    x[2 * i] = x[i];
}

void unproven(int n)
{
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++)
    opaque(i);
}

/* { dg-final { scan-file report.txt {content.c:8: applied\n  source:\n +8 \| #pragma poly tile} } }
   { dg-final { scan-file report.txt {the last line \S+\n  messages:} } }
   { dg-final { scan-file-not report.txt {1234} } }
   { dg-final { scan-file report.txt {S0\[i, j\] writes 'a' in line 11} } }
   { dg-final { scan-file report.txt {flow on 'a', .*distance \(i: 2, j: 0\)} } }
   { dg-final { scan-file report.txt {flow on 'a', .*distance \(i: 0, j: 1\)} } }
   { dg-final { scan-file report.txt {#pragma poly schedule\(.*\) parallel\(j.tile\)} } }
   { dg-final { scan-file report.txt {original nest runs if.*'b'.* overlap} } }
   { dg-final { scan-file report.txt {generated code:.*omp parallel.*for \(long j} } }
   { dg-final { scan-file report.txt {content.c:18: illegal.*\(i: >= 1\), VIOLATED} } }
   { dg-final { scan-file report.txt {content.c:25: unproven.*opaque\(i\).*note: .*opaque} } } */

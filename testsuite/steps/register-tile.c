/* tile, pack, jam and simd give a product whose 6 x 2 vectors of sums stay in registers.
   { dg-additional-options "-march=haswell -ffp-contract=fast -fplugin-arg-polyplug-dispatch=no" }
 */
void product(int n, const double *a, const double *b, double *c)
{
#pragma poly tile(96, 64, 256) pack(b) jam(i : 6) simd(j : 8) /* { dg-optimized "simd" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

/* A loop with twelve fused products of registers, and no store.
   { dg-final { scan-assembler
   {(?n)^\.L\d+:\n(?:(?:\t(?!vfmadd)\w+\t.*[^)]\n)*\tvfmadd\d+pd\t%ymm\d+, %ymm\d+,
   %ymm\d+\n){12}(?:\t\w+\t.*[^)]\n)*\tj} } } */

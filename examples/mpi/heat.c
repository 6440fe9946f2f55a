/* The heat equation on a grid that is split by rows among MPI ranks.  Prints a checksum, which does
   not depend on the number of ranks.

       mpicc -O3 -march=native -fopenmp -fplugin=polyplug heat.c -o heat && mpiexec -n 4 ./heat

   A rank keeps HALO rows of each neighbour, and so can sweep HALO times between two exchanges:
   stale values creep in by one row a sweep.  That gives the plugin a time loop to tile.  */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { HALO = 16, EXCHANGES = 10 };

static void diffuse(int steps, int rows, int n, double (*u)[n], double (*v)[n])
{
#pragma poly auto
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < rows - 1; i++)
      for (int j = 1; j < n - 1; j++)
        v[i][j] = 0.2 * (u[i][j] + u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
    for (int i = 1; i < rows - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i][j] = 0.2 * (v[i][j] + v[i - 1][j] + v[i + 1][j] + v[i][j - 1] + v[i][j + 1]);
  }
}

static void pass_rows(int n, const double *sent, int to, double *received, int from)
{
  MPI_Sendrecv(sent, HALO * n, MPI_DOUBLE, to, 0, received, HALO * n, MPI_DOUBLE, from, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
  int rank, ranks, threading;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int n = argc > 1 ? atoi(argv[1]) : 2000;
  if (n < HALO * ranks || n > 1000000) {
    fprintf(stderr, "usage: %s [a size from %d to 1000000]\n", argv[0], HALO * ranks);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }

  int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  int below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  int first = (int)((long)n * rank / ranks), owned = (int)((long)n * (rank + 1) / ranks) - first;
  int top = rank > 0 ? HALO : 0, rows = top + owned + (rank < ranks - 1 ? HALO : 0);
  double(*u)[n] = malloc(2 * sizeof *u * rows);
  if (!u)
    return MPI_Abort(MPI_COMM_WORLD, 1);
  double(*v)[n] = u + rows;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n; j++)
      u[i][j] = v[i][j] = (first - top + i) % 61 + j % 47;

  for (int exchange = 0; exchange < EXCHANGES; exchange++) {
    diffuse(HALO / 2, rows, n, u, v);
    pass_rows(n, u[top], above, u[top + owned], below);
    pass_rows(n, u[top + owned - HALO], below, u[0], above);
  }

  unsigned long part = 0, checksum;
  for (int i = top; i < top + owned; i++)
    for (int j = 0; j < n; j++)
      part += (unsigned long)(u[i][j] * 0x1p52);
  MPI_Reduce(&part, &checksum, 1, MPI_UNSIGNED_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("checksum %lu\n", checksum);
  free(u);
  return MPI_Finalize();
}

// Solves U * X = B in place for many right-hand sides.
// A small Matrix class over std::vector with operator(), and a downward loop.
#include "kernel.h"
#include <vector>

class Matrix
{
public:
  Matrix(int rows, int cols) : rows_(rows), cols_(cols), data_(size_t(rows) * cols)
  {
  }
  int rows() const
  {
    return rows_;
  }
  int cols() const
  {
    return cols_;
  }
  double &operator()(int r, int c)
  {
    return data_[r * cols_ + c];
  }
  double operator()(int r, int c) const
  {
    return data_[r * cols_ + c];
  }
  double *data()
  {
    return data_.data();
  }

private:
  int rows_, cols_;
  std::vector<double> data_;
};

KERNEL void solve_upper(const Matrix &u, Matrix &b)
{
#pragma poly auto
  for (int rhs = 0; rhs < b.cols(); ++rhs)
    for (int i = u.rows() - 1; i >= 0; --i) {
      double x = b(i, rhs);
      for (int k = i + 1; k < u.cols(); ++k)
        x -= u(i, k) * b(k, rhs);
      b(i, rhs) = x / u(i, i);
    }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = k_extent(1203, 39, 1024, 6001, 2503), m = k_extent(901, 27, 512, 11, 2001);
  Matrix u(n, n), b(n, m);
  for (int i = 0; i < n; ++i) {
    u(i, i) = k_real(1, 2);
    for (int j = i + 1; j < n; ++j)
      u(i, j) = k_real(-1, 1) / n;
  }
  K_FILL(double, b.data(), n *m, k_real(-1, 1));
  k_start();
  solve_upper(u, b);
  k_stop();
  K_OUTPUT(double, b.data(), n *m);
  return k_report();
}

/* Sizes and pointers in C++ objects.
   { dg-compare fast -regions 12 -levels {-O2 {-O0 -DAUTO}} -threads {3} }
   { dg-options "-D_GLIBCXX_NO_ASSERTIONS" } */
#include "../lib/cases.h"

#include <algorithm>
#include <array>
#include <complex>
#include <vector>

using vector = std::vector<double>;

class matrix
{
public:
  matrix(size_t rows, size_t columns, const double *from)
      : rows_(rows), columns_(columns), cells_(from, from + rows * columns)
  {
  }
  double &operator()(size_t i, size_t j)
  {
    return cells_[i * columns_ + j];
  }
  const double *operator[](size_t i) const
  {
    return cells_.data() + i * columns_;
  }
  void add_product(const matrix &a, const matrix &b);
  void clip(const matrix &mask);
  double *copy_to(double *to) const
  {
    return std::copy(cells_.begin(), cells_.end(), to);
  }

private:
  size_t rows_, columns_;
  double factor_ = 0.5;
  vector cells_;
};

KERNEL void matrix::add_product(const matrix &a, const matrix &b)
{
  POLY(interchange(i, k, j), parallel)
  for (size_t i = 0; i < rows_; ++i)
    for (size_t j = 0; j < columns_; ++j)
      for (size_t k = 0; k < a.columns_; ++k)
        (*this)(i, j) += factor_ * a[i][k] * b[k][j];
}

KERNEL void matrix::clip(const matrix &mask)
{
  POLY(interchange)
  for (size_t j = 0; j < mask.columns_; ++j)
    for (size_t i = 0; i < mask.rows_; ++i)
      if (mask[i][j] < 0)
        (*this)(i, j) = 0;
}

KERNEL void ranges(vector &values, const vector &weights)
{
  POLY(parallel)
  for (double &value : values)
    for (double weight : weights)
      value = value / 2 + weight;
}

KERNEL void iterators(vector &to, const vector &from)
{
  auto source = from.rbegin();
  POLY(parallel)
  for (auto at = to.begin(); at != to.end(); ++at, ++source)
    *at += *source;
}

KERNEL void sizes(vector &to, const vector &a, const vector &b)
{
  POLY(interchange)
  for (size_t i = 0; i < to.size() - b.size(); i++)
    for (int j = 0; j < static_cast<int>(std::min(a.size(), b.size())); j++)
      to[i] += a[i + j] * b[j];
}

KERNEL void nested(std::vector<vector> &a, int n)
{
  POLY(interchange)
  for (int j = 0; j < n; j++)
    for (size_t i = 1; i < a.size(); i++)
      a[i][j] += a[i - 1][j];
}

KERNEL void nested_sizes(std::vector<vector> &a)
{
  POLY(interchange)
  for (size_t i = 0; i < a.size(); i++)
    for (size_t j = 1; j < a[i].size(); j++)
      a[i][j] += a[i][j - 1];
}

KERNEL void nested_ranges(std::vector<vector> &a, const std::vector<vector> &b)
{
  POLY(parallel)
  for (vector &row : a)
    for (double &value : row)
      for (size_t k = 0; k < b[0].size(); k++)
        value += b[0][k];
}

template <size_t N> KERNEL void fixed(std::array<std::array<double, N>, N> &a, size_t n)
{
  POLY(interchange)
  for (size_t i = 1; i < n; i++)
    for (size_t j = 0; j < n; j++)
      a[i][j] = std::max(a[i][j], a[i - 1][j]);
}

KERNEL void lambdas(int n, double *a)
{
  auto at = [&](int i, int j) -> double & { return a[i * n + j]; };
  POLY(tile(4, 4))
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      std::swap(at(i, j), at(j, i));
}

KERNEL void swapped(int steps, int n, double *u, double *v)
{
  POLY(skew(i, t, 1), tile(4, 8))
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      v[i] = (u[i - 1] + u[i + 1]) / 2;
    std::swap(u, v);
  }
}

KERNEL void complex_sums(size_t n, std::complex<double> *y, const std::complex<double> *a)
{
  POLY(interchange)
  for (size_t i = 0; i < n; i++) {
    std::complex<double> sum = 0;
    for (size_t j = 0; j < n; j++)
      sum += a[j * n + i] * a[j];
    y[i] = sum;
  }
}

int main()
{
  refill();
  matrix c(20, 30, xs), a(20, 10, ys), b(10, 30, zs);
  RUN((c.add_product(a, b), c.copy_to(xs)));
  RUN((c.clip(matrix(20, 30, ys)), c.copy_to(xs)));
  vector u(xs, xs + 90), v(ys, ys + 90), w(zs, zs + 7);
  RUN((ranges(u, w), iterators(u, v), sizes(u, v, w), std::copy(u.begin(), u.end(), xs)));
  std::vector<vector> rows(20, v);
  RUN((nested(rows, 90), nested_sizes(rows), std::copy(rows[19].begin(), rows[19].end(), xs)));
  RUN((nested_ranges(rows, {w}), std::copy(rows[9].begin(), rows[9].end(), xs)));
  RUN(fixed(*reinterpret_cast<std::array<std::array<double, 30>, 30> *>(xs), 25));
  RUN(lambdas(30, xs));
  RUN(swapped(9, 90, xs, ys));
  RUN(complex_sums(30, reinterpret_cast<std::complex<double> *>(xs),
                   reinterpret_cast<std::complex<double> *>(ys)));
  return 0;
}

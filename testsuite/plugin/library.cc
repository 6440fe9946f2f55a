// Loops over the standard library's types are lifted at every level.
// { dg-compare fast -regions 10 -levels {-O0 {-O2 -g}} -threads 2 }
// { dg-options "-std=c++20 -D_GLIBCXX_NO_ASSERTIONS -fplugin-arg-polyplug-dispatch=no" }
#include "../../examples/kernels/kernel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <memory>
#include <span>
#include <vector>

using std::size_t;
using table = std::vector<std::vector<double>>;
using square = std::array<std::array<float, 7>, 7>;
using number = std::complex<double>;

template <typename T> class matrix
{
public:
  matrix(size_t rows, size_t columns) : height(rows), width(columns), cells(new T[rows * columns])
  {
  }
  T &operator()(size_t row, size_t column) const
  {
    return cells[row * width + column];
  }
  std::span<T> row(size_t index) const
  {
    return {&(*this)(index, 0), width};
  }
  size_t height, width;

private:
  std::unique_ptr<T[]> cells;
};

KERNEL void nested_vectors(table &out, const table &in, size_t n)
{
#pragma poly interchange
  for (size_t i = 0; i < out.size(); i++)
    for (size_t j = 0; j < n; j++)
      out[i][j] = std::max(std::sqrt(std::abs(in[j][i])), std::min({in[i][j], 0.5, in[j][j]}));
}

KERNEL void transpose(square &cells)
{
#pragma poly interchange
  for (size_t i = 0; i < cells.size(); i++)
    for (size_t j = 0; j < i; j++)
      std::swap(cells[i][j], cells[j][i]);
}

KERNEL void windows(std::span<double> out, std::span<const double> in, int radius)
{
#pragma poly reverse
  for (int i = 0; i < std::ssize(out); i++)
    for (int k = std::max(0, i - radius); k <= std::min(i + radius, (int)out.size() - 1); k++)
#if _GLIBCXX_RELEASE >= 12
      out[i] += std::clamp(in[k], -0.5, 0.5);
#else
      out[i] += std::min(std::max(in[k], -0.5), 0.5);
#endif
}

KERNEL void iterators(std::vector<double> &values, const std::vector<double> &weights)
{
#pragma poly interchange
  for (double weight : weights)
    for (double &value : values)
      value = value * 0.5 + weight;
#pragma poly reverse
  for (auto at = values.begin(); at != values.end(); ++at)
    *at *= 3;
}

KERNEL void ping_pong(std::vector<double> &now, std::vector<double> &next, size_t n)
{
#pragma poly reverse(i)
  for (int t = 0; t < 3; t++) {
    for (size_t i = 1; i < n; i++)
      next[i] = now[i - 1] + now[i];
    std::swap(now, next);
  }
}

KERNEL void product(matrix<number> &c, const matrix<number> &a)
{
#pragma poly interchange(k, j)
  for (size_t i = 0; i < c.height; i++)
    for (size_t j = 0; j < c.width; j++) {
      number sum = 0;
      for (size_t k = 0; k < a.width; k++)
        sum += a(i, k) * std::conj(a(j, k));
      c(i, j) = sum / 2.0;
    }
}

KERNEL void rows(matrix<double> &m, const double *first)
{
#pragma poly reverse
  for (size_t i = 0; i < m.height; i++) {
    auto row = m.row(i);
    std::fill(row.begin(), row.end(), (double)i);
    std::copy(first, first + i, row.begin());
  }
}

KERNEL void local_lambda(matrix<double> &m, double shift)
{
  auto square_of = [&](double x) { return (x + shift) * (x + shift); };
#pragma poly interchange
  for (size_t j = 0; j < m.width; j++)
    for (size_t i = 0; i < m.height; i++)
      m(i, j) = square_of(m(i, j) + (double)j);
}

struct point {
  float x, y, z;
  point operator+(const point &other) const
  {
    return {x + other.x, y + other.y, z + other.z};
  }
};

KERNEL void structures(std::vector<point> &points, point offset)
{
#pragma poly reverse
  for (size_t i = 0; i < points.size(); i++)
    points[i] = points[i] + offset;
}

int main()
{
  const size_t n = 13;
  k_init(0, nullptr);
  table in(n, std::vector<double>(n)), out = in;
  for (auto &row : in)
    K_FILL(double, row.data(), n, k_real(-1, 1));
  nested_vectors(out, in, n);
  windows(out[0], in[1], 2);
  iterators(out[1], in[2]);
  ping_pong(out[2], out[3], n);
  for (auto &row : out)
    K_OUTPUT(double, row.data(), n);

  square cells;
  K_FILL(float, &cells, 49, k_real(-1, 1));
  transpose(cells);
  K_OUTPUT(float, &cells, 49);

  matrix<number> a(n, n), c(n, n);
  K_FILL(double, &a(0, 0), n *n * 2, k_real(-1, 1));
  product(c, a);
  K_OUTPUT(double, &c(0, 0), n *n * 2);

  matrix<double> m(n, n + 2);
  rows(m, in[0].data());
  local_lambda(m, 0.25);
  K_OUTPUT(double, &m(0, 0), n *(n + 2));

  std::vector<point> points(n, {1, 2, 3});
  structures(points, {0.5F, 0.25F, 4});
  K_OUTPUT(float, points.data(), n * 3);
  return k_report();
}

// The scores of the Viterbi algorithm for a hidden Markov model, in logarithms.
// A vector of vectors, std::max, a column-wise walk, a subscript read from the observations.
#include "kernel.h"
#include <algorithm>
#include <vector>

using Table = std::vector<std::vector<float>>;

KERNEL void viterbi(const Table &transition, const Table &emission, const std::vector<int> &seen,
                    Table &score)
{
  const int states = transition.size(), length = seen.size();
#pragma poly auto
  for (int t = 1; t < length; ++t)
    for (int to = 0; to < states; ++to) {
      float best = -1e30f;
      for (int from = 0; from < states; ++from)
        best = std::max(best, score[t - 1][from] + transition[from][to]);
      score[t][to] = best + emission[to][seen[t]];
    }
}

static Table random_table(int rows, int cols)
{
  Table table(rows, std::vector<float>(cols));
  for (auto &row : table)
    K_FILL(float, row.data(), cols, k_real(-9, -1));
  return table;
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int states = k_extent(451, 21, 512, 19, 1001), length = k_extent(1501, 13, 1024, 700001, 3001);
  int symbols = 20;
  Table transition = random_table(states, states), emission = random_table(states, symbols);
  Table score = random_table(length, states);
  std::vector<int> seen(length);
  K_FILL(int, seen.data(), length, k_int(0, symbols - 1));
  k_start();
  viterbi(transition, emission, seen, score);
  k_stop();
  for (const auto &row : score)
    K_OUTPUT(float, row.data(), states);
  return k_report();
}

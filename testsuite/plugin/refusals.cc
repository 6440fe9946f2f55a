// Exceptions and assertions keep a nest as written.
// { dg-options "-O1 -D_GLIBCXX_NO_ASSERTIONS" }
#include <cassert>
#include <vector>

void effect(int);

void exceptions(std::vector<int> &v, int n)
{
  std::vector<int> needs_cleanup(v);
#pragma poly reverse // { dg-warning "left as written" }
  for (int i = 0; i < n; i++)
    v.at(i) = 1;     // { dg-message "exception may be thrown.*instead of 'at'" }
#pragma poly reverse // { dg-warning "left as written" }
  for (int i = 0; i < n; i++)
    if (v[i] < 0)
      throw i;       // { dg-message "exception may be thrown" }
#pragma poly reverse // { dg-warning "left as written" }
  for (int i = 0; i < n; i++)
    effect(i);       // { dg-message "'effect' may throw an exception" }
#pragma poly reverse // { dg-warning "left as written" }
  for (int i = 0; i < n; i++)
    assert(v[i] > 0); // { dg-message "assertion.*NDEBUG" }
}

void local_class(double *a, int n)
{
  struct local {
#pragma poly auto // { dg-error "inside a function" }
  };
  for (int i = 0; i < n; i++)
    a[i] = sizeof(local);
}

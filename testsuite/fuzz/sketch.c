/* Random sketches: shapeless nests, and the families that reach each specialised generator.  */
#include "sketch.h"

#include <string.h>

#include "random.h"

static const char counters[] = "ijkl";

static const char *some_size(void)
{
  return WORD("n", "n", "m", "m", "p");
}

static void shuffle(const char **items, int n)
{
  for (int i = n - 1; i > 0; i--) {
    int other = below(i + 1);
    const char *item = items[i];
    items[i] = items[other];
    items[other] = item;
  }
}

static const char *cell(char array, const char *const *subscripts, int rank)
{
  const char *list = rank ? subscripts[0] : "0";
  for (int i = 1; i < rank; i++)
    list = text("%s,%s", list, subscripts[i]);
  return text("%c[%s]", array, list);
}

static const char *plus(char counter, int offset)
{
  return offset ? text("%c%+d", counter, offset) : text("%c", counter);
}

/* ---- Shapeless nests */

typedef struct {
  number_kind numbers;
  int n_arrays, ranks[4];
  int wildness; /* the percentage of odd choices */
  int statements_left;
} shapeless;

static const char *some_subscript(const shapeless *nest, int depth, int usual)
{
  char a = counters[below(depth)], b = counters[below(depth)];
  if (!chance(nest->wildness))
    return plus(counters[usual], chance(25) ? between(1, 2) : 0);
  return WORD(plus(a, below(4)), plus(a, 0), plus(a, 0), text("%d", below(3)), text("%c+%c", a, b),
              text("2*%c+%d", a, below(2)), text("%c/2", a), text("%c%%3", a),
              text("n+m+p+4-%c", a), text("I[%c]", a), text("(%c>1?%c-2:0)", a, a));
}

static const char *some_cell(const shapeless *nest, int depth, int array)
{
  const char *subscripts[MAX_RANK];
  int rank = nest->ranks[array], first = depth > rank ? below(depth - rank + 1) : 0;
  for (int i = 0; i < rank; i++)
    subscripts[i] = some_subscript(nest, depth, (first + i) % depth);
  if (chance(20))
    shuffle(subscripts, rank);
  return cell((char)('A' + array), subscripts, rank);
}

static const char *some_value(const shapeless *nest, int depth, int size)
{
  if (size <= 1 && chance(80))
    return some_cell(nest, depth, below(nest->n_arrays));
  if (size <= 1)
    return WORD("#", "x", "y", text("(T)%c", counters[below(depth)]));
  const char *a = some_value(nest, depth, size / 2), *b = some_value(nest, depth, size - size / 2);
  if (!chance(nest->wildness))
    return WORD(text("(%s + %s)", a, b), text("(%s - # * %s)", a, b), text("%s * %s", a, b));
  if (nest->numbers == REAL && chance(40))
    return WORD(text("ROOT(%s + %s)", a, b), text("%s / (2 + ABS(%s))", a, b),
                text("FMAX(%s, #) * %s", a, b), text("SINE(%s) * %s", a, b));
  return WORD(text("MAX(%s, %s)", a, b), text("MIN(%s, %s)", a, b),
              text("PICK(%s > #, %s, #)", a, b),
              text("(%c > %d ? %s : %s)", counters[below(depth)], below(3), a, b));
}

static const char *some_condition(const shapeless *nest, int depth)
{
  char a = counters[below(depth)], b = counters[below(depth)];
  return WORD(text("%c < %c + 2", a, b), text("%c != %d", a, below(4)),
              text("(%c + %c) %% 2 == %d", a, b, below(2)), text("%c %% 3 != 1", a),
              text("%c > 1 && %c + 2 < %s", a, b, some_size()), text("%c == 0 || %c > 4", a, b),
              text("((long)%c - 5) / 2 < 1", a), text("DATA(%s > #)", some_value(nest, depth, 1)),
              text("DATA(%s < x)", some_value(nest, depth, 2)));
}

static const char *some_statement(shapeless *nest, int depth)
{
  nest->statements_left--;
  const char *value = some_value(nest, depth, between(1, 4));
  const char *target = some_cell(nest, depth, below(2));
  if (chance(nest->wildness)) {
    const char *condition = some_condition(nest, depth);
    const char *branch = text("if (%s){%s}", condition, some_statement(nest, depth));
    return *condition == 'D' || chance(60)
               ? branch
               : text("%s else{%s}", branch, some_statement(nest, depth));
  }
  if (chance(nest->wildness / 2))
    return text("if (DATA(%s > #)){%s = %s;} ELSE{%s = %s;}", some_value(nest, depth, 1), target,
                value, target, some_value(nest, depth, 2));
  if (chance(nest->wildness))
    return WORD(text("x = %s;", value), text("y += %s;", value), text("y = MAX(y, %s);", value),
                text("H[r++] = %s;", value));
  if (chance(15))
    return text("w = %s; %s = w * %s + w;", value, target, some_value(nest, depth, 1));
  return text("%s %s %s;", target, WORD("=", "=", "+=", "-="), value);
}

static const char *some_loop(shapeless *nest, int depth, int deepest)
{
  const char *low = WORD("0", "0", "0", "1", "2"), *high = some_size();
  if (depth && chance(25)) {
    char outer = counters[below(depth)];
    if (chance(50))
      low = WORD(plus(outer, 0), plus(outer, 1), text("%c/2", outer));
    else
      high = WORD(plus(outer, 0), plus(outer, 1), text("(%c+3<m?%c+3:m)", outer, outer));
  } else if (chance(nest->wildness)) {
    high = WORD("3", "8", "17", "n/2", "m+1", "n+m");
  }
  const char *body = "";
  for (int left = ONE_OF(int, 1, 1, 1, 2, 2, 3); left > 0; left--) {
    bool nests = depth < deepest && chance(75);
    body = text("%s%s", body,
                nests ? some_loop(nest, depth + 1, deepest) : some_statement(nest, depth + 1));
    if (nest->statements_left <= 0)
      break;
  }
  const char *manner = chance(nest->wildness) ? WORD("-", "-", "2", "3") : "";
  return text("@%s%c,%s,%s{%s}", manner, counters[depth], low, high, body);
}

static sketch shapeless_nest(number_kind numbers)
{
  shapeless nest = {numbers, between(2, 4), {0}, ONE_OF(int, 0, 5, 15, 30), between(1, 5)};
  int deepest = ONE_OF(int, 0, 1, 1, 1, 2, 2, 2, 3);
  for (int i = 0; i < nest.n_arrays; i++)
    nest.ranks[i] = deepest == 0 ? 1 : ONE_OF(int, 1, 2, 2, 2, deepest > 1 ? 3 : 2);
  const char *loops = some_loop(&nest, 0, deepest);
  while (nest.statements_left > 0 && chance(50))
    loops = text("%s%s", loops, some_loop(&nest, 0, deepest));
  return (sketch){loops, numbers};
}

/* ---- Contractions */

/* Wraps BODY in loops over the counters ORDER[FROM] to ORDER[TO - 1].  */
static const char *wrap(const char *const *order, const char *const *sizes, int from, int to,
                        const char *body)
{
  for (int i = to - 1; i >= from; i--) {
    const char *low = "0", *high = sizes[*order[i] - 'i'];
    if (i && chance(12))
      *(chance(50) ? &low : &high) = plus(*order[below(i)], below(2));
    body = text("@%s%s,%s,%s{%s}", chance(6) ? "-" : "", order[i], low, high, body);
  }
  return body;
}

static const char *operand(char array, const char *a, const char *b, const char *extra)
{
  const char *subscripts[] = {a, b, extra};
  if (chance(50))
    shuffle(subscripts, extra ? 3 : 2);
  return cell(array, subscripts, extra ? 3 : 2);
}

static const char *accumulate(const char *target, const char *a, const char *b)
{
  if (chance(12))
    return text("%s = %s(%s, %s + %s);", target, WORD("MIN", "MAX"), target, a, b);
  return WORD(text("%s += %s * %s;", target, a, b), text("%s += %s * %s;", target, a, b),
              text("%s -= %s * %s;", target, a, b), text("%s += # * %s * %s;", target, a, b),
              text("%s = %s * %s + %s;", target, a, b, target),
              text("%s += (%s - %s) * (%s - %s);", target, a, b, a, b));
}

/* C(i, j) is a sum over k.  A fourth counter l joins some of the arrays.  */
static sketch contraction(number_kind numbers)
{
  enum { IN_A = 1, IN_B = 2, IN_C = 4 };
  int joins = chance(30) ? ONE_OF(int, IN_A | IN_B, IN_A | IN_C, IN_B | IN_C, 7) : 0;
  bool convolves = chance(12);
  const char *sizes[] = {"n", WORD("m", "m", "n"), convolves ? WORD("q", "3") : WORD("p", "p", "n"),
                         WORD("q", "p")};
  const char *a = operand('A', "i", "k", joins & IN_A ? "l" : NULL);
  const char *b = operand(!joins && chance(15) ? 'A' : 'B', convolves ? "j+k" : "j",
                          convolves ? "i" : "k", joins & IN_B ? "l" : NULL);
  const char *c = operand('C', "i", "j", joins & IN_C ? "l" : NULL);
  const char *order[] = {"i", "j", joins & IN_C ? "l" : "k", joins & IN_C ? "k" : "l"};
  int depth = joins ? 4 : 3, n_outer = joins & IN_C ? 3 : 2;
  if (numbers == UNSIGNED && chance(50))
    numbers = SIGNED;
  if (chance(35)) {
    shuffle(order, depth);
    return (sketch){wrap(order, sizes, 0, depth, accumulate(c, a, b)), numbers};
  }
  shuffle(order, n_outer);
  const char *sum = chance(50) ? "w" : c;
  const char *start =
      WORD(text("%s = 0;", sum), text("%s = # * %s;", sum, c), text("%s = D[j];", sum));
  const char *finish = WORD(*sum == 'w' ? text("%s = w;", c) : "", text("%s = MAX(%s, #);", c, sum),
                            text("%s = # * %s + # * %s;", c, sum, c));
  const char *inner = wrap(order, sizes, n_outer, depth, accumulate(sum, a, b));
  return (sketch){wrap(order, sizes, 0, n_outer, text("%s%s%s", start, inner, finish)), numbers};
}

/* ---- Stencils */

/* The subscript AXIS moved by OFFSET, which at the border wraps around or stays there.  */
static const char *across_border(int axis, int offset, bool wraps)
{
  char i = counters[axis], n = "nmp"[axis];
  if (offset == 0)
    return plus(i, 0);
  if (wraps && chance(60))
    return offset > 0 ? text("(%c+%d)%%%c", i, offset, n) : text("(%c+%c%d)%%%c", i, n, offset, n);
  if (offset < 0)
    return text("(%c<%d?%s:%c%d)", i, -offset, wraps ? text("%c-1", n) : "0", i, offset);
  return text("(%c+%d<%c?%c+%d:%s)", i, offset, n, i, offset, wraps ? "0" : text("%c-1", n));
}

/* A sum around a point that may lie on the border.  */
static const char *bordered_neighbours(char array, int rank)
{
  int manner = below(3);
  const char *sum = "#";
  for (int left = between(1, 2 * rank + 1); left > 0; left--) {
    const char *subscripts[] = {"i", "j", "k"};
    int axis = below(rank), offset = ONE_OF(int, -2, -1, -1, 0, 1, 1, 2);
    subscripts[axis] =
        manner ? across_border(axis, offset, manner == 1) : plus(counters[axis], offset);
    const char *term = cell(array, subscripts, rank);
    if (!manner)
      term = offset < 0 ? text("(%c < %d ? # : %s)", counters[axis], -offset, term)
                        : text("(%s < %c ? %s : #)", subscripts[axis], "nmp"[axis], term);
    sum = text("%s %s %s", sum, WORD("+", "-"), term);
  }
  return text("# * (%s)", sum);
}

/* A weighted sum around the point of the counters.  PLANE, if any, is a leading subscript.  */
static const char *neighbours(char array, const char *plane, int rank, int radius)
{
  const char *sum = NULL;
  for (int left = between(2, 2 * rank + 2); left > 0; left--) {
    const char *subscripts[MAX_RANK + 1] = {plane};
    int axis = below(rank);
    for (int i = 0; i < rank; i++)
      subscripts[i + 1] = plus(counters[i], i == axis || chance(20) ? between(-radius, radius) : 0);
    const char *term = cell(array, subscripts + !plane, rank + !!plane);
    sum = sum ? text("%s %s %s", sum, WORD("+", "+", "-", "+ # *"), term) : term;
  }
  return text("# * (%s)", sum);
}

static const char *point(char array, const char *plane, int rank)
{
  const char *subscripts[] = {plane, "i", "j", "k"};
  return cell(array, subscripts + !plane, rank + !!plane);
}

static const char *sweep(int rank, int radius, const char *body)
{
  for (int i = rank - 1; i >= 0; i--)
    body = text("@%s%c,%d,%c-%d{%s}", chance(5) ? "-" : "", counters[i], radius, "nmp"[i], radius,
                body);
  return body;
}

static const char *update(char target, char source, int rank, int radius)
{
  const char *forcing = chance(25) ? text(" + %s", point('C', NULL, rank)) : "";
  return text("%s %s %s%s;", point(target, NULL, rank), WORD("=", "=", "=", "-="),
              radius ? neighbours(source, NULL, rank, radius) : bordered_neighbours(source, rank),
              forcing);
}

static const char *time_step(int rank, int radius)
{
  const char *forth = sweep(rank, radius, update('B', 'A', rank, radius));
  switch (below(rank < MAX_RANK ? 8 : 7)) {
  case 0:
    return text("%sSWAP;", forth);
  case 1:
    return text(
        "%s%s", forth,
        sweep(rank, radius, text("%s = %s;", point('A', NULL, rank), point('B', NULL, rank))));
  case 2:
  case 3:
    return sweep(rank, radius, update('A', 'A', rank, radius));
  case 4:
    return sweep(rank, radius,
                 text("if ((i + %c) %% 2 == t %% 2){%s}", rank > 1 ? 'j' : '1',
                      update('A', 'A', rank, radius)));
  case 7:
    return sweep(
        rank, radius,
        text("%s = %s;", point('A', "(t+1)%2", rank), neighbours('A', "t%2", rank, radius)));
  default:
    return text("%s%s", forth, sweep(rank, radius, update('A', 'B', rank, radius)));
  }
}

static sketch stencil(number_kind numbers)
{
  int rank = ONE_OF(int, 1, 2, 2, 2, 3), radius = ONE_OF(int, 0, 1, 1, 1, 2);
  if (chance(15))
    return (sketch){text("%s%s", sweep(rank, radius, update('B', 'A', rank, radius)),
                         sweep(rank, radius, update('D', 'B', rank, radius))),
                    numbers};
  const char *step = time_step(rank, radius);
  if (rank == 2 && !strstr(step, "%2") && chance(20))
    step = text("%s%s", WORD("@j,0,m{A[0,j] = E[t];}", "@i,0,n{A[i,0] = A[i,1];}"), step);
  return (sketch){text("@t,0,q{%s}", step), numbers};
}

/* ---- Textbook nests, each then mutated */

static const sketch textbook[] = {
    {"@i,0,n{@j,0,i{@k,0,j{A[i,j] -= A[i,k] * A[k,j];} A[i,j] /= A[j,j];}"
     "@j,i,n{@k,0,i{A[i,j] -= A[i,k] * A[k,j];}}}",
     REAL},
    {"@k,0,n{@i,k+1,n{A[i,k] /= A[k,k]; @j,k+1,n{A[i,j] -= A[i,k] * A[k,j];}}}", REAL},
    {"@i,0,n{@j,0,i{@k,0,j{A[i,j] -= A[i,k] * A[j,k];} A[i,j] /= A[j,j];}"
     "@k,0,i{A[i,i] -= A[i,k] * A[i,k];} A[i,i] = ROOT(A[i,i]);}",
     REAL},
    {"@j,0,n{w = A[j,j]; @k,0,j{w -= B[j,k] * B[j,k];} B[j,j] = ROOT(w);"
     "@i,j+1,n{z = A[i,j]; @k,0,j{z -= B[i,k] * B[j,k];} B[i,j] = z / B[j,j];}}",
     REAL},
    {"@j,0,m{@-i,0,n{w = B[i,j]; @k,i+1,n{w -= A[i,k] * B[k,j];} B[i,j] = w / A[i,i];}}", REAL},
    {"@i,0,n{@j,0,m{@k,0,i{B[i,j] -= A[i,k] * B[k,j];} B[i,j] /= A[i,i];}}", REAL},
    {"@i,0,n{C[i] = B[i]; @j,0,i{C[i] -= A[i,j] * C[j];} C[i] /= A[i,i];}", REAL},
    {"@k,0,m{w = 0; @i,0,n{w += A[i,k] * A[i,k];} B[k,k] = ROOT(w);"
     "@i,0,n{C[i,k] = A[i,k] / B[k,k];} @j,k+1,m{B[k,j] = 0; @i,0,n{B[k,j] += C[i,k] * A[i,j];}"
     "@i,0,n{A[i,j] -= C[i,k] * B[k,j];}}}",
     REAL},
    {"@i,0,n{w = 0; @j,0,m{B[i,j] = ROOT(A[i,j] + #); w += B[i,j];} @j,0,m{B[i,j] /= w;}}", REAL},
    {"@i,1,n{B[i,0] = #; @j,1,m{B[i,j] = # / (2 + # * B[i,j-1]); C[i,j] = A[j,i] - # * C[i,j-1];}"
     "@-j,1,m{D[j,i] = B[i,j] * D[j+1,i] + C[i,j];}}",
     REAL},
    {"@k,0,n{@i,0,n{@j,0,n{A[i,j] = MIN(A[i,j], A[i,k] + A[k,j]);}}}", NATURAL},
    {"@k,0,n{@i,0,n{@j,0,n{if (DATA(A[i,k] + A[k,j] < A[i,j])){A[i,j] = A[i,k] + A[k,j];}}}}",
     NATURAL},
    {"@i,1,n{@j,1,m{w = A[i-1,j-1] + (B[i] != C[j]); A[i,j] = MIN(w, MIN(A[i-1,j], A[i,j-1]) + "
     "1);}}",
     NATURAL},
    {"@-i,0,n{@j,i+1,n{A[i,j] = MAX(A[i,j], A[i,j-1]); A[i,j] = MAX(A[i,j], A[i+1,j]);"
     "@k,i+1,j{A[i,j] = MAX(A[i,j], A[i,k] + A[k+1,j]);}}}",
     UNSIGNED},
    {"@i,0,n{@j,0,m{@k,i+1,n{B[i,j] += A[k,i] * B[k,j];} B[i,j] *= #;}}", UNSIGNED},
    {"@i,0,n{@j,0,i+1{C[i,j] *= #;} @k,0,m{@j,0,i+1{C[i,j] += A[j,k] * B[i,k] + B[j,k] * "
     "A[i,k];}}}",
     UNSIGNED},
    {"@i,0,n{@j,0,m{w = 0; @k,0,i{C[k,j] += # * B[i,j] * A[i,k]; w += B[k,j] * A[i,k];}"
     "C[i,j] = # * C[i,j] + B[i,j] * A[i,i] + w;}}",
     UNSIGNED},
    {"@i,0,q{@j,0,n{@k,0,m{D[k] = 0; @l,0,m{D[k] += A[i,j,l] * B[l,k];}} @k,0,m{A[i,j,k] = "
     "D[k];}}}",
     UNSIGNED},
    {"@i,0,n{@j,0,m{D[i,j] = 0; @k,0,p{D[i,j] += A[i,k] * B[k,j];}}}"
     "@i,0,n{@j,0,p{E[i,j] *= #; @k,0,m{E[i,j] += D[i,k] * C[k,j];}}}",
     UNSIGNED},
    {"@j,0,m{D[j] = 0; @i,0,n{D[j] += A[i,j];}} @i,0,n{@j,0,m{A[i,j] -= # * D[j];}}"
     "@i,0,m{@j,i,m{C[i,j] = 0; @k,0,n{C[i,j] += A[k,i] * A[k,j];} C[j,i] = C[i,j];}}",
     UNSIGNED},
    {"@i,0,n{D[i] = 0; @j,0,m{D[i] += A[i,j] * B[j];} @j,0,m{C[j] += A[i,j] * D[i];}}", UNSIGNED},
    {"@i,0,n{@j,0,m{A[i,j] += B[i] * C[j];}} @j,0,m{@i,0,n{D[j] += # * A[i,j] * B[i];}}"
     "@i,0,n{@j,0,m{E[i] += A[i,j] * D[j];}}",
     UNSIGNED},
    {"@t,0,q{@i,0,n{w = 0; @j,0,m{w += A[i,j] * B[j];} D[i] = w - C[i];}"
     "@j,0,m{z = 0; @i,0,n{z += A[i,j] * D[i];} B[j] -= # * # * z;}}",
     UNSIGNED},
    {"@i,0,n{@j,0,m{B[j,i] = # * A[i,j];}}", UNSIGNED},
    {"@i,0,n{@j,0,i{w = A[i,j]; A[i,j] = A[j,i]; A[j,i] = w;}}", UNSIGNED},
    {"@i,0,n{w = 0; z = 0; @j,0,m{B[i,j] = # * A[i,j] + # * w + # * z; z = w; w = B[i,j];}}"
     "@j,0,m{w = 0; @-i,0,n{C[i,j] = B[i,j] + # * w; w = C[i,j];}}",
     UNSIGNED},
    {"@i,0,n{@j,0,m{w = 0; @k,0,3{@l,0,q{w += A[i+k,j+l] * B[k,l];}} C[i,j] = w;}}", UNSIGNED},
    {"@i,0,n{@j,0,m{x += A[i,j] * B[j]; y = MAX(y, A[i,j]);}}", UNSIGNED},
    {"@t,0,q{@i,0,n{B[i] = # * (A[(i+1)%n] + A[(i+n-1)%n]);} @i,0,n{A[i] = B[i];}}", UNSIGNED},
    {"@i,0,n{@j,0,i+1{@k,0,m{C[i*(i+1)/2+j] += A[i,k] * A[j,k];}}}", UNSIGNED},
    {"@i,0,n{@j,i+1,n{w = 0; @k,0,m{w += A[i,k] * A[j,k];} H[r++] = w;}}", UNSIGNED},
    {"@i,0,n{@j,0,m{slots(T); w = 0; @k,0,4{slot(k) = A[k,i+offset(k),j+offset(3-k)]; w += "
     "slot(k);}"
     "@k,0,4{B[k,i,j] = slot(k) + # * (w - slot(3-k));}}}",
     UNSIGNED},
    {"@i,0,n{w = 0; z = 0; @j,0,n{T d = A[j,0] - A[i,0]; T f = A[j,1] / ROOT(d * d + #);"
     "w += f * d; z += f;} A[i,2] += # * w; A[i,3] -= z;} @i,0,n{A[i,0] += # * A[i,2];}",
     REAL},
    {"@i,0,m{@j,q,n{w = 0; @k,0,q{w += B[k] * A[i,j-k];} C[i,j] = w;}}", UNSIGNED},
    {"@i,0,n{w = A[i,0]; @j,1,m{if (DATA(A[i,j] > w)){w = A[i,j];}} z = 0;"
     "@j,0,m{B[i,j] = SINE(A[i,j] - w); z += B[i,j];} @j,0,m{B[i,j] /= z;}}",
     REAL},
    {"@i,0,n{w = 0; z = 0; @j,0,m{w += A[i,j];} w /= m + 1; @j,0,m{z += (A[i,j] - w) * (A[i,j] - "
     "w);}"
     "@j,0,m{B[i,j] = (A[i,j] - w) / ROOT(z + #) * C[j];} D[i] = z;}",
     REAL},
    {"@i,0,n{@j,0,m{w = 0; @k,0,q{if (i + k >= q / 2 && i + k < n + q / 2){"
     "w += A[i+k-q/2,j] * B[k,j];}} C[i,j] = MIN(w, #);}}",
     UNSIGNED},
    {"@i,0,n{D[0] = A[i,0]; @j,1,m{w = 1 / (3 + A[i,j] * D[j-1]); D[j] = B[i,j] * w;"
     "C[i,j] = (C[i,j] - C[i,j-1]) * w;} @-j,1,m{C[i,j-1] -= D[j-1] * C[i,j];}}",
     REAL},
    /* Without a difference, which GCC 12 would fuse in the original nest whatever the flags.  */
    {"@i,0,n{@j,0,m{w = 0; z = 0; @k,0,p{w += A[i,k,0] * B[k,j,0] + A[i,k,1] * B[k,j,1];"
     "z += A[i,k,0] * B[k,j,1] + A[i,k,1] * B[k,j,0];} C[i,j] = w; D[i,j] = z;}}",
     UNSIGNED},
    {"@i,0,n{z = 999; y = 0; @j,0,m{w = 0; @k,0,p{w += (A[i,k] - B[j,k]) * (A[i,k] - B[j,k]);}"
     "if (DATA(w < z)){z = w; y = j;}} C[i] = y; D[i] = z;}",
     UNSIGNED},
    {"@i,0,n{@j,0,m+1{D[j] = A[i] * B[j];} @-k,0,m{@j,0,k+1{D[j] = MAX(# * D[j+1] + D[j], A[i]);}}"
     "C[i] = D[0];}",
     UNSIGNED},
    {"@i,1,n{@j,1,m{if (DATA(B[i] < C[j])){A[i,j] = A[i-1,j-1] + 1;} "
     "ELSE{A[i,j] = MAX(A[i-1,j], A[i,j-1]);}}}",
     NATURAL},
    {"@i,0,n{@j,0,m{w = 0; @k,0,q{w += B[k] * A[i,(j+k<2?0:j+k-2<m?j+k-2:m-1)];} C[i,j] = w;}}",
     UNSIGNED},
    {"@i,0,n{@j,0,m{w = 0; @k,0,q{@l,0,p{w += B[i,l,k] * (j + k > 0 && j + k <= m ? A[l,j+k-1] : "
     "0);}} C[i,j] = w;}}",
     UNSIGNED},
    {"@k,0,n{@i,0,n{w = A[i,k]; @j,0,m{A[i,j] = MAX(A[i,j], MIN(w, A[k,j]));}}}", UNSIGNED},
    {"@k,0,n{@i,0,n{@j,0,n{A[i,j] += A[i,k] * A[k,j];}}}", UNSIGNED},
    {"@k,0,n{@i,0,n{@j,0,n{if (DATA(A[i,k] != 2 && A[i,k] + A[k,j] < A[i,j])){A[i,j] = A[i,k] + "
     "A[k,j];}}}}",
     NATURAL},
    {"@k,0,n{w = A[k,k]; @j,0,m{A[k,j] /= w;} @i,0,n{if (i != k){z = A[i,k]; @j,0,m{A[i,j] -= z * "
     "A[k,j];}}}}",
     REAL},
    {"@i,1,n{@j,1,m{w = MAX(A[i-1,j-1] + B[i] * C[j], MIN(A[i-1,j], A[i,j-1]) + #); A[i,j] = w; if "
     "(DATA(w > x)){x = w; y = j;}}}",
     UNSIGNED},
    {"@i,0,n{@j,0,m{w = A[i,j] - C[j]; B[i,j] = w; if (DATA(ABS(w) > x)){x = ABS(w);}}}", REAL},
    {"@i,0,n{@j,0,m{C[i+j] += A[i] * B[j];}}", UNSIGNED},
    {"@k,0,n{@i,0,n{if (i != k){w = A[i,k] / A[k,k]; @j,k+1,m{A[i,j] -= w * A[k,j];}}}}", REAL},
    {"@t,0,q{y = 0; @i,1,n-1{@j,0,m{B[i,j] = # * (A[i-1,j] + A[i+1,j]); y = MAX(ABS(B[i,j] - "
     "A[i,j]), y);}}"
     "@i,1,n-1{@j,0,m{A[i,j] = B[i,j];}} C[t] = y;}",
     REAL},
    {"@t,1,q{@i,0,n{w = 0; @j,0,n{w = MAX(w, A[t-1,j] + B[j,i]);} A[t,i] = w + C[i,I[t]];}}",
     UNSIGNED},
};

/* Half the time, moves a subscript or a bound by one: a near miss of a known shape.  */
static const char *mutate(const char *nest)
{
  for (int tries = chance(50) && !strstr(nest, "%n") ? 20 : 0; tries > 0; tries--) {
    int at = below((int)strlen(nest));
    if (at && strchr("ijknm", nest[at]) && strchr("[,", nest[at - 1]))
      return text("%.*s+1%s", at + 1, nest, nest + at + 1);
  }
  return nest;
}

sketch random_sketch(void)
{
  number_kind numbers = chance(70) ? REAL : UNSIGNED;
  int family = below(100);
  if (family < 35)
    return shapeless_nest(numbers);
  if (family < 55)
    return contraction(numbers);
  if (family < 72)
    return stencil(numbers);
  sketch known = textbook[below(COUNT(textbook))];
  /* What is safe on unsigned numbers is safe on reals, and on natural numbers on all.  */
  bool keeps_numbers = known.numbers == REAL || (known.numbers == NATURAL && chance(50));
  return (sketch){mutate(known.text), keeps_numbers ? known.numbers : numbers};
}

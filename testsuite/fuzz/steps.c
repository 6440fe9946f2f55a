/* Random pragma steps that are well formed for a loop of a sketch.  They need not be legal.  */
#include <string.h>

#include "random.h"
#include "sketch.h"

const char *after_construct(const char *start)
{
  const char *at = strchr(start, '{') + 1;
  for (int depth = 1; depth > 0; at++)
    depth += (*at == '{') - (*at == '}');
  return at + strspn(at, " ");
}

typedef struct {
  char names[8]; /* of the first loops that nest in each other, outermost first */
  int n;
  char tiled; /* the outermost loop that is known to have a tile loop, or 0 */
} loop_chain;

static loop_chain chain_at(const char *loop)
{
  loop_chain chain = {0};
  for (const char *at = loop; *at != '}'; at++)
    if (*at == '@')
      chain.names[chain.n++] = strchr(at, ',')[-1];
  return chain;
}

static const char *tile_step(loop_chain *chain)
{
  const char *sizes = "";
  chain->tiled = chain->names[0];
  if (chance(15))
    return "tile";
  bool is_named = chance(50);
  int first = is_named ? below(chain->n) : 0;
  chain->tiled = chain->names[first];
  for (int i = first, last = between(first, chain->n - 1); i <= last; i++)
    sizes = text("%s%s%s%d", sizes, i > first ? ", " : "",
                 is_named ? text("%c:", chain->names[i]) : "", ONE_OF(int, 1, 2, 3, 4, 8, 16, 32));
  return text("tile(%s)", sizes);
}

static const char *two_loop_step(const loop_chain *chain)
{
  int outer = below(chain->n - 1), inner = between(outer + 1, chain->n - 1);
  char a = chain->names[outer], b = chain->names[inner];
  if (chain->n > 2 && chance(20))
    return text("interchange(%c, %c, %c)", chain->names[2], chain->names[0], chain->names[1]);
  return WORD("interchange", text("interchange(%c, %c)", b, a), text("interchange(%c, %c)", b, a),
              text("skew(%c, %c, %d)", b, a, ONE_OF(int, 1, 1, 2, -1)),
              text("jam(%c:%d)", a, between(2, 4)));
}

static const char *some_step(loop_chain *chain)
{
  char any = chain->names[below(chain->n)], last = chain->names[chain->n - 1];
  if (!chain->tiled && chance(30))
    return tile_step(chain);
  if (chain->tiled && chance(15))
    return text(chance(50) ? "tile(%c.tile:2)" : "reverse(%c.tile)", chain->tiled);
  if (chain->n > 1 && chance(40))
    return two_loop_step(chain);
  return WORD("reverse", text("reverse(%c)", any), text("shift(%c, %d)", any, between(-3, 3)),
              "distribute", text("distribute(%c)", any), text("unroll(%c:%d)", last, between(2, 5)),
              text("split(%c, %s)", any, WORD("3", "n - 2", "m / 2")));
}

/* A step after which no other makes sense.  */
static const char *final_step(const loop_chain *chain, const char *loop)
{
  const char *array = strpbrk(loop, "ABC");
  if (chain->tiled && array && array < after_construct(loop) && array[1] == '[' && chance(25))
    return text("pack(%c)", *array);
  if (chain->tiled && chain->n > 1 && chance(35))
    return WORD("wavefront", "pipeline");
  if (!chain->tiled && chain->n > 2 && chance(20))
    return "contract";
  return WORD("parallel", "parallel", text("parallel(%c)", chain->names[below(chain->n)]),
              text("simd(%c)", chain->names[chain->n - 1]),
              text("simd(%c)", chain->names[below(chain->n)]),
              text("simd(%c:%d)", chain->names[below(chain->n)], ONE_OF(int, 2, 4, 8, 16)), "auto");
}

const char *random_steps(const char *loop)
{
  loop_chain chain = chain_at(loop);
  const char *steps = *after_construct(loop) == '@' && chance(50) ? " fuse" : "";
  for (int left = ONE_OF(int, 0, 1, 1, 1, 2, 2, 3); left > 0; left--)
    steps = text("%s %s", steps, some_step(&chain));
  if (!*steps || chance(40))
    steps = text("%s %s", steps, final_step(&chain, loop));
  return steps + 1;
}

/* Lifts residents as variables, with one store each at the end of the nest.  That store makes the
   core guard that no other array overlaps them.

       for (g = 0; g < n; g++)          for (t = 0; t < n; t++)
         S(g);                            S(t);
                                        g = t;  */
#include "lifter.h"

#include "diagnostics.h"
#include "spelling.h"

void lifter::open_residents()
{
  for (const resident &home : find_residents(source)) {
    pp_expr *initial = home.initial
                           ? value(home.initial)
                           : input(home.reference, type_of(home.reference), spell(home.reference));
    residents.push_back({home, initial, initial, nullptr});
  }
}

lifter::resident_value *lifter::resident_in(gimple *stmt)
{
  for (resident_value &held : residents)
    if (held.home.accesses.count(stmt))
      return &held;
  return nullptr;
}

pp_expr *lifter::read_resident(const resident_value &held)
{
  return runs_only_if(held.assigned_if) ? held.assigned : held.always;
}

void lifter::assign_resident(resident_value &held, pp_expr *assigned)
{
  pp_expr *condition = predicate;
  predicate = nullptr;
  held.always = condition ? selection(condition, assigned, held.always) : assigned;
  held.assigned = assigned;
  held.assigned_if = predicate = condition;
}

void lifter::carry_residents(loop_p lifted, pp_nest_loop *result)
{
  for (resident_value &held : residents)
    if (held.home.changing_loops.count(lifted)) {
      const char *name = keep(spell(held.home.reference));
      pp_type type = held.always->type;
      pp_var *inside = pp_var_new(ctx, type, name);
      PP_PUSH(ctx, result->carried,
              pp_carried{inside, pp_var_new(ctx, type, name), read_resident(held), held.always});
      held.always = held.assigned = pp_ref(ctx, inside);
      held.assigned_if = nullptr;
    }
}

void lifter::leave_residents(loop_p lifted, pp_carried *carried)
{
  for (resident_value &held : residents)
    if (held.home.changing_loops.count(lifted)) {
      /* Until now, NEXT has kept the value from before the loop.  */
      std::swap(held.always, carried->next);
      assign_resident(held, pp_ref(ctx, carried++->after));
    }
}

/* A value that ends as it began is stored too, since the guards must cover it in between.  */
void lifter::store_residents()
{
  list = &nest->body;
  predicate = nullptr;
  for (const resident_value &held : residents) {
    location = user_location(held.home.store);
    store(held.home.reference, TREE_TYPE(held.home.reference), 0, held.always);
  }
}

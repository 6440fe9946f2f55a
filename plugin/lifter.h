/* The state that the parts of lifting share.  After a refusal they go on with placeholders, up to
   the end of the statement.  */
#ifndef POLYPLUG_LIFTER_H
#define POLYPLUG_LIFTER_H

#include "lift.h"
#include "residents.h"

class lifter
{
public:
  lifter(pp_context *context, const span &lifted);
  pp_nest *lift(const marker *pragma);

private:
  /* An acyclic part of the control flow: the span, or the test or the body of a loop.  A loop
     within it appears as its header, followed by the last run of its test.  */
  struct part {
    loop_p owner; /* NULL for the span */
    bool is_test;
    basic_block start;
    pp_instruction_list *list;
    std::map<basic_block, int> rank; /* in a topological order */
  };
  struct resident_value {
    resident home;
    pp_expr *always;
    pp_expr *assigned, *assigned_if; /* the simpler value that it has under a predicate */
  };
  struct block_operand {
    pp_expr *address; /* NULL stands for zeros */
    const char *name;
  };
  enum class course { stays, leaves, never };

  /* lift.cc */
  void attach_pragmas(const marker *opening);
  pp_pragma lift_pragma(const marker &pragma);
  void lift_outputs();
  pp_expr *refuse(const char *reason);
  const char *keep(const std::string &name);

  /* lift-control.cc */
  course course_of(const part &within, edge taken);
  std::vector<basic_block> sort_blocks(part &within);
  bool always_reaches(const part &within, basic_block from, basic_block to);
  pp_expr *both(pp_expr *first, pp_expr *second);
  pp_expr *either(pp_expr *first, pp_expr *second);
  bool runs_only_if(const pp_expr *condition) const;
  void lift_switch(gswitch *choice);
  pp_expr *path_condition(basic_block from, basic_block to);
  pp_expr *edge_condition(const part &within, basic_block from, edge taken);
  pp_expr *local_condition(const part &within, basic_block block);
  void lift_joins(const part &within, basic_block block);
  void lift_part(part within, pp_instruction_list *following = nullptr);
  basic_block find_body(loop_p lifted);
  pp_nest_loop *open_loop();
  void lift_loop(loop_p lifted);
  const char *counter_name(loop_p lifted, const pp_nest_loop *result);

  /* lift-value.cc */
  pp_type type_of(tree value);
  pp_expr *input(tree host, pp_type type, const std::string &name);
  pp_expr *constant(tree number);
  pp_expr *trace_input(tree name, int depth);
  pp_expr *value(tree operand);
  pp_expr *emit(pp_op op, pp_type type, std::vector<pp_expr *> args);
  pp_expr *emit_choice(pp_op op, pp_type type, const std::vector<pp_expr *> &args);
  pp_expr *emit_call(gimple *stmt, const char *name, int codes, const std::vector<tree> &args);
  pp_expr *negation(pp_expr *condition);
  pp_expr *comparison(tree_code code, tree left, tree right);
  pp_expr *selection(pp_expr *condition, pp_expr *then, pp_expr *otherwise);
  pp_expr *conversion(pp_type type, pp_expr *operand);
  pp_expr *lift_operation(gassign *assign);
  pp_expr *lift_foreign_operation(gassign *assign);
  pp_expr *lift_call(gcall *call);
  pp_expr *record(tree name, pp_expr *result);
  void define(tree name, pp_expr *result);
  void lift_statement(gimple *stmt);

  /* lift-memory.cc */
  pp_expr *object_address(tree object);
  pp_expr *byte_count(tree size);
  pp_expr *address(tree reference);
  const char *array_name(tree reference);
  pp_expr *cell(tree reference, tree type, HOST_WIDE_INT offset);
  pp_expr *emit_load(const pp_expr *place);
  void emit_store(pp_expr *place, pp_expr *stored);
  pp_expr *load(tree reference, tree type, HOST_WIDE_INT offset = 0);
  void store(tree reference, tree type, HOST_WIDE_INT offset, pp_expr *stored);
  void mark_local_objects();

  /* lift-block.cc */
  pp_nest_loop *lift_block(tree element, pp_expr *bytes, block_operand target,
                           block_operand copied);
  void lift_block_call(gcall *call);
  void lift_aggregate_copy(tree target, tree copied);

  /* lift-residents.cc */
  void open_residents();
  resident_value *resident_in(gimple *stmt);
  pp_expr *read_resident(const resident_value &held);
  void assign_resident(resident_value &held, pp_expr *assigned);
  void carry_residents(loop_p lifted, pp_nest_loop *result);
  /* CARRIED is the first of the variables that carry_residents added.  */
  void leave_residents(loop_p lifted, pp_carried *carried);
  void store_residents();

  pp_context *ctx;
  const span &source;
  pp_nest *nest;

  /* Where the next instruction goes.  */
  pp_instruction_list *list = nullptr;
  pp_expr *predicate = nullptr;
  location_t location;

  std::map<tree, pp_expr *> values; /* of SSA names, and the addresses of objects */
  std::map<tree, const pp_callee *> callees;
  /* The comparisons and selections of each list, with their predicates.  */
  std::map<std::tuple<pp_instruction_list *, pp_op, std::vector<pp_expr *>>,
           std::pair<pp_expr *, pp_expr *>>
      choices;
  /* For each block, when it runs given that its dominator does, when it runs, and what it tests.
     NULL is always.  */
  struct block_conditions {
    pp_expr *local, *predicate, *branch;
  };
  std::map<basic_block, block_conditions> conditions;
  std::map<edge, pp_expr *> cases; /* when a switch takes the edge */
  std::vector<resident_value> residents;
  std::map<loop_p, basic_block> bodies;
  std::map<loop_p, pp_pragma_list> loop_pragmas;
  std::map<loop_p, const char *> loop_names;
  std::set<tree> expiring; /* the objects whose life ends in the nest */
};

#endif

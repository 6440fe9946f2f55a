/* Building and copying loop trees.  */
#include "base/code.h"

pp_code *pp_code_new(pp_context *ctx, pp_code_kind kind)
{
  pp_code *code = PP_NEW(ctx, pp_code);
  code->kind = kind;
  return code;
}

pp_code *pp_block(pp_context *ctx)
{
  return pp_code_new(ctx, PP_CODE_BLOCK);
}

void pp_emit(pp_context *ctx, pp_code *block, pp_code *code)
{
  PP_PUSH(ctx, block->items, code);
}

static pp_code *emit_new(pp_context *ctx, pp_code *block, pp_code_kind kind, pp_expr *value)
{
  pp_code *code = pp_code_new(ctx, kind);
  code->value = value;
  if (kind == PP_CODE_IF || kind == PP_CODE_WHILE || kind == PP_CODE_FOR)
    code->body = pp_block(ctx);
  pp_emit(ctx, block, code);
  return code;
}

pp_code *pp_emit_assign(pp_context *ctx, pp_code *block, pp_var *var, pp_expr *value)
{
  pp_code *code = emit_new(ctx, block, PP_CODE_ASSIGN, value);
  code->var = var;
  return code;
}

pp_code *pp_emit_store(pp_context *ctx, pp_code *block, pp_expr *target, pp_expr *value)
{
  if (target->op == PP_VAR)
    return pp_emit_assign(ctx, block, target->var, value);
  pp_code *code = emit_new(ctx, block, PP_CODE_STORE, value);
  code->target = target;
  return code;
}

void pp_emit_eval(pp_context *ctx, pp_code *block, pp_expr *value)
{
  emit_new(ctx, block, PP_CODE_EVAL, value);
}

pp_code *pp_emit_if(pp_context *ctx, pp_code *block, pp_expr *condition)
{
  return emit_new(ctx, block, PP_CODE_IF, condition);
}

pp_code *pp_emit_while(pp_context *ctx, pp_code *block, pp_expr *condition)
{
  return emit_new(ctx, block, PP_CODE_WHILE, condition);
}

pp_code *pp_emit_for(pp_context *ctx, pp_code *block, pp_var *var, pp_expr *first, pp_expr *last)
{
  pp_code *code = emit_new(ctx, block, PP_CODE_FOR, NULL);
  code->var = var;
  code->first = first;
  code->last = last;
  code->step = 1;
  return code;
}

pp_expr *pp_emit_let(pp_context *ctx, pp_code *block, const char *name, pp_expr *value)
{
  pp_var *var = pp_var_new(ctx, value->type, name);
  pp_emit_assign(ctx, block, var, value);
  return pp_ref(ctx, var);
}

pp_code *pp_code_rewrite(pp_context *ctx, const pp_code *code, pp_rewriter *replace, void *user)
{
  if (!code)
    return NULL;
  pp_code *copy = PP_NEW(ctx, pp_code);
  *copy = *code;
  copy->items.n = copy->items.capacity = 0;
  PP_EACH (item, code->items)
    pp_emit(ctx, copy, pp_code_rewrite(ctx, item, replace, user));
  pp_expr **exprs[] = {&copy->target, &copy->value, &copy->first, &copy->last};
  for (size_t i = 0; i < sizeof exprs / sizeof exprs[0]; i++)
    if (*exprs[i])
      *exprs[i] = pp_expr_rewrite(ctx, *exprs[i], replace, user);
  if (copy->kind == PP_CODE_STORE && copy->target->op == PP_VAR) {
    copy->kind = PP_CODE_ASSIGN;
    copy->var = copy->target->var;
    copy->target = NULL;
  }
  copy->body = pp_code_rewrite(ctx, code->body, replace, user);
  copy->otherwise = pp_code_rewrite(ctx, code->otherwise, replace, user);
  return copy;
}

pp_code *pp_code_substitute(pp_context *ctx, const pp_code *code, const pp_var *var, pp_expr *value)
{
  return pp_code_rewrite(ctx, code, pp_replace_var, &(pp_substitution){var, value});
}

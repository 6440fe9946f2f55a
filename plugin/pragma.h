/* Pragmas in the C and C++ front ends.  */
#ifndef POLYPLUG_PRAGMA_H
#define POLYPLUG_PRAGMA_H

/* Callbacks for PLUGIN_PRAGMAS, PLUGIN_PRE_GENERICIZE and PLUGIN_FINISH_PARSE_FUNCTION.  */
void register_pragmas(void *, void *);
void bind_pragmas(void *function, void *);
void finish_parsed_function(void *data, void *);

#endif

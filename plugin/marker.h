/* Markers: calls that carry pragmas from the front end, through inlining and OpenMP's outlining, to
   the pass.  They call __builtin_prefetch, which every pass keeps and none takes for a memory
   access.

       #pragma poly tile(N)             i = 0;
       for (i = 0; i < n; i++)          loop_pragma 1 "tile(N)" "N" 32
         S;                             for (; i < n; iteration 1, i++)
                                          S;
                                        end 1  */
#ifndef POLYPLUG_MARKER_H
#define POLYPLUG_MARKER_H

#include "gcc.h"

enum class marker_kind : char {
  none = 0,
  loop_pragma = 'L',
  block_pragma = 'B',
  end = 'E',
  /* Survives only if the loop repeats.  Its text, if any, is the loop's name.  */
  iteration = 'I'
};

struct binding {
  const char *name;
  tree value;
};

struct marker {
  marker_kind kind;
  int id; /* shared by the markers of one pragma; grows in source order */
  const char *text;
  gcall *call;

  bool is_pragma() const
  {
    return kind == marker_kind::loop_pragma || kind == marker_kind::block_pragma;
  }
  std::vector<binding> bindings() const;
};

tree build_marker(location_t location, marker_kind kind, int id, const char *text,
                  const std::vector<binding> &bindings);
/* Of kind `none` if STMT is no marker.  */
marker read_marker(gimple *stmt);

/* These act on the current function.  */
bool has_markers();
std::vector<marker> all_markers();
void remove_markers();

/* A string that the plugin plants in the program, and the part after its prefix, or NULL.  */
std::string make_payload(char kind, const std::string &text);
const char *read_payload(const char *string);

#endif

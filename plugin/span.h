/* A span: the part of a function's control flow graph that is lifted as one nest.  */
#ifndef POLYPLUG_SPAN_H
#define POLYPLUG_SPAN_H

#include "marker.h"
#include "walk.h"

struct span {
  edge entry, exit;
  location_t location;
  bool unrequested;
  std::vector<basic_block> blocks; /* those on a path from ENTRY to EXIT */
  std::set<basic_block> members;

  bool contains(basic_block block) const
  {
    return members.count(block) != 0;
  }
  bool defines(tree name) const
  {
    return !SSA_NAME_IS_DEFAULT_DEF(name) && contains(gimple_bb(SSA_NAME_DEF_STMT(name)));
  }
  std::vector<marker> markers() const;
};

/* Where the last statement of BLOCK that has a place stands.  */
location_t block_location(basic_block block, location_t otherwise);

/* Gives each marker that begins or ends a pragma the edge of a block, as `span_of` needs.  */
void split_at_markers(const std::vector<marker> &markers);

/* From PRAGMA to its end, or to the end of a pragma that starts in between.  Without an exit if
   control never gets there.  */
span span_of(const marker &pragma, const std::vector<marker> &markers);
span span_between(edge entry, edge exit);

/* Whether control enters and leaves by ENTRY and EXIT only.  Otherwise refuses.  */
bool check_closed(pp_context *ctx, const span &nest);

#endif

/* Keeps the user's text from being read as markup, whatever its encoding.  */
#include "report/format.h"

#include <stdlib.h>
#include <string.h>

/* The bytes of the printable character at TEXT, by table 3-7 of the Unicode standard; else 0.  */
static int character_length(const unsigned char *text)
{
  unsigned char lead = text[0];
  if (lead < 0x80)
    return (lead >= ' ' && lead != 0x7f) || lead == '\t';
  int length = lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
  int least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  int most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  for (int i = 1; i < length; i++, least = 0x80, most = 0xbf)
    if (text[i] < least || text[i] > most)
      return 0;
  return length;
}

const char *pp_escape(pp_context *ctx, const char *text, const char *special,
                      const char *const *replacements)
{
  char *escaped;
  size_t size;
  FILE *file = open_memstream(&escaped, &size);
  while (*text) {
    const char *found = strchr(special, *text);
    int length = character_length((const unsigned char *)text);
    if (found)
      fputs(replacements[found - special], file);
    else if (length)
      fwrite(text, 1, (size_t)length, file);
    else
      fputs(u8"\uFFFD", file);
    text += length ? length : 1;
  }
  fclose(file);
  return pp_defer(ctx, escaped, free);
}

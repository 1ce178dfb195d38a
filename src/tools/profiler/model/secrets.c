/* SPDX-License-Identifier: MIT */

#include "secrets.h"

#include <string.h>

#define MASK "***"

/* The name of an option, a variable, a header or a URL's parameter. The short
 * words count only as a whole part of it, so that --passes and --keyboard stay.
 */
#define LONG_WORD                                                              \
   "password|passwd|passphrase|secret|token|credential|authorization|cookie|"  \
   "apikey|accesskey|authkey|privatekey|sessionid"
#define SHORT_WORD                                                             \
   "(?<![a-z])(?:pass|pwd?|auth|key|pat|jwt|sig|signature|session|ticket)(?![" \
   "a-z])"
#define NAME   "[\\w.-]{0,64}?(?:" LONG_WORD "|" SHORT_WORD ")[\\w.-]{0,64}+"
#define OPTION "[-+]" NAME

/* Up to the next space, unless it is quoted. */
#define VALUE "(?:\"[^\"]*+\"?|'[^']*+'?|\\\\.|[^\\s\"'])++"

/* What each matches is replaced, from its \K on. */
static const char *const patterns[] = {
   /* scheme://user:password@host, and scheme://token@host */
   "://(?:[^/\\s:@]*+:)?+\\K[^/\\s]*(?=@)",
   /* The same with a slash in the password, and without a scheme. */
   "://[^/\\s:@]*+:(?!\\d*+/)\\K\\S*(?=@)",
   "(?:^|[\\s=])[\\w.-]++:\\K[^\\s/@]++(?=@\\w)",

   /* These headers' values have several words. */
   "\\b(?:authorization|cookie):\\s*+\\K[^\"'\\r\\n]++",
   "[?&#]" NAME "=\\K[^&#\\s\"']++",
   "\\b(?:bearer|basic)\\s++\\K[\\w.~+/=-]{8,}+",
   "(?:^|[\\s\"'])(?:-u|--user)[\\s=][^\\s:]*+:\\K" VALUE,

   /* A word that begins as NAME=VALUE is all value from there. */
   "^[-+]?" NAME "=\\K(?!\\S*+\\s++(?:\\w++=|\\S*/|exec\\b)).++",
   "(?:^|[\\s\"',;:=])[-+]?" NAME "=\\K" VALUE,
   "(?:^|[\\s\"'{,])" NAME "[\"']?:(?!//)\\s*+\\K" VALUE,
   "(?:^|[\\s\"'])" OPTION "\\s++\\K" VALUE,
};

const char *
secrets_mask(const char *text)
{
   static GRegex *regexes[G_N_ELEMENTS(patterns)];
   for (unsigned i = 0; i < G_N_ELEMENTS(patterns); i++) {
      if (!regexes[i])
         regexes[i] = g_regex_new(patterns[i],
                                  G_REGEX_CASELESS | G_REGEX_DOTALL, 0, NULL);

      /* Where matching fails, nothing is known to be safe. */
      g_autofree char *masked =
         g_regex_replace_literal(regexes[i], text, -1, 0, MASK, 0, NULL);
      text = text_keep(masked ? masked : MASK);
   }
   return text;
}

void
secrets_mask_command(GPtrArray *words)
{
   g_autoptr(GRegex) option =
      g_regex_new("^" OPTION "$", G_REGEX_CASELESS, 0, NULL);
   for (unsigned i = words->len; i-- > 0;) {
      const char *word = words->pdata[i],
                 *before = i ? words->pdata[i - 1] : "";
      const char *colon = strchr(word, ':');
      if (g_regex_match(option, before, 0, NULL) &&
          !g_str_has_prefix(word, "--"))
         word = MASK;
      else if (colon &&
               (g_str_equal(before, "-u") || g_str_equal(before, "--user")))
         word = text_printf("%.*s:" MASK, (int)(colon - word), word);
      words->pdata[i] = (char *)secrets_mask(word);
   }
}

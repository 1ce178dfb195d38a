/* SPDX-License-Identifier: MIT */

#include "secrets.h"

#include <string.h>

#define MASK "***"

/* NAME matches the name of an option, variable, header or URL parameter that
 * probably holds a secret. A SHORT_WORD counts only if no letter is next to it,
 * so that --passes and --keyboard are not taken for secrets.
 */
#define LONG_WORD                                                              \
   "password|passwd|passphrase|secret|token|credential|authorization|cookie|"  \
   "apikey|accesskey|authkey|privatekey|sessionid"
#define SHORT_WORD                                                             \
   "(?<![a-z])(?:pass|pwd?|auth|key|pat|jwt|sig|signature|session|ticket)(?![" \
   "a-z])"
#define NAME   "[\\w.-]{0,64}?(?:" LONG_WORD "|" SHORT_WORD ")[\\w.-]{0,64}+"
#define OPTION "[-+]" NAME

/* Matches an option's value, up to a space that is not quoted or escaped. */
#define VALUE "(?:\"[^\"]*+\"?|'[^']*+'?|\\\\.|[^\\s\"'])++"

/* In each match, the part after \K is the secret, and is replaced by MASK. */
static const char *const patterns[] = {
   /* scheme://user:password@host, and scheme://token@host */
   "://(?:[^/\\s:@]*+:)?+\\K[^/\\s]*(?=@)",
   /* user:password@host with a slash in the password, or without a scheme. */
   "://[^/\\s:@]*+:(?!\\d*+/)\\K\\S*(?=@)",
   "(?:^|[\\s=])[\\w.-]++:\\K[^\\s/@]++(?=@\\w)",

   /* The values of these HTTP headers can contain spaces. */
   "\\b(?:authorization|cookie):\\s*+\\K[^\"'\\r\\n]++",
   "[?&#]" NAME "=\\K[^&#\\s\"']++",
   "\\b(?:bearer|basic)\\s++\\K[\\w.~+/=-]{8,}+",
   "(?:^|[\\s\"'])(?:-u|--user)[\\s=][^\\s:]*+:\\K" VALUE,

   /* In an argument that starts with NAME=, the rest of the argument is the
    * secret, spaces included. This pattern does not apply if the argument looks
    * like a shell assignment followed by a command.
    */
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

      /* If the regex engine fails, the text may still hold a secret, so all of
       * it is masked.
       */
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

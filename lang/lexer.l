/* The words and symbols of the language, in UTF-8. Every byte belongs to some lexeme, so syntax/scanner.c
   knows each one's place by adding up lengths. */
%option reentrant nodefault noyywrap nounput noinput never-interactive 8bit warn
%option noyyalloc noyyrealloc noyyfree prefix="lexer_"

%{
#include "lang/parser.h"
%}

TAIL      [\x80-\xBF]
CHARACTER [\x00-\x7F]|[\xC0-\xFF]{TAIL}*

/* The letters of all scripts: Unicode without its blocks of punctuation, symbols and pictures. */
LETTER_2  \xC2[\xAA\xB5\xBA]|\xC3[\x80-\x96\x98-\xB6\xB8-\xBF]|[\xC4-\xDF]{TAIL}
LETTER_3  [\xE0\xE1\xE4-\xED]{TAIL}{TAIL}|\xE2[\x82\x84\xB0-\xB7]{TAIL}
LETTER_3B \xE3[\x81-\xBF]{TAIL}|\xE3\x80[\x85-\x87]|\xEF[\xA4-\xB7\xBA\xBE]{TAIL}|\xEF\xBD[\xA6-\xBF]
LETTER_4  \xF0[\x90-\x9E\xA0-\xBF]{TAIL}{TAIL}
LETTER    [A-Za-z_]|{LETTER_2}|{LETTER_3}|{LETTER_3B}|{LETTER_4}
JOINER    \xE2\x80[\x8C\x8D]
CURRENCY  \xE2\x82[\xA0-\xBF]

/* Also the non-breaking, thin and invisible spaces that slides are full of. */
SPACE     [ \t\f\v]|\xC2\xA0|\xE2\x80[\x80-\x8B\xAF]|\xE2\x81[\x9F\xA0]|\xE3\x80\x80|\xEF\xBB\xBF
DIGITS    [0-9]+(_[0-9]+)*
CURLY     \xE2\x80[\x9C\x9D]
NOT_CURLY [^"\\\n\xE2]|\xE2[^\x80]|\xE2\x80[^\x9C\x9D]

%%

{SPACE}+|#.*            return LEXEME_BLANK;
\n                      return LEXEME_NEWLINE;

and                     return TOKEN_AND;
or                      return TOKEN_OR;
not                     return TOKEN_NOT;
in|"∈"                  return TOKEN_IN;
"∉"                     return TOKEN_NOT_IN;
if                      return TOKEN_IF;
then                    return TOKEN_THEN;
else                    return TOKEN_ELSE;
for                     return TOKEN_FOR;
let                     return TOKEN_LET;
div                     return TOKEN_DIV;
mod                     return TOKEN_MOD;
by                      return TOKEN_BY;
with                    return TOKEN_WITH;
of                      return TOKEN_OF;
as                      return TOKEN_AS;
true                    return TOKEN_TRUE;
false                   return TOKEN_FALSE;
inf|"∞"                 return TOKEN_INF;

{CURRENCY}              return LEXEME_FOREIGN;
{LETTER}({LETTER}|[0-9]|{JOINER})*                  return TOKEN_NAME;
{DIGITS}("."{DIGITS})?([eE]([-+]|"−")?[0-9]+)?      return TOKEN_NUMBER;
\"([^"\\\n]|\\.)*\"                                 return TOKEN_TEXT;
{CURLY}({NOT_CURLY}|\\.)*({CURLY}|\")               return TOKEN_TEXT;

"+"                     return '+';
"-"|"−"|"–"             return '-';
"*"|"∗"                 return '*';
"×"|"·"|"⋅"             return TOKEN_CROSS;
"/"|"÷"                 return '/';
"+"("-"|"−"|"–")|"±"    return TOKEN_PLUS_MINUS;
"=="                    return TOKEN_EQUAL;
"!="|"≠"                return TOKEN_NOT_EQUAL;
"<="|"≤"|"⩽"            return TOKEN_LESS_EQUAL;
">="|"≥"|"⩾"            return TOKEN_GREATER_EQUAL;
".."                    return TOKEN_DOTS;
"↑"                     return TOKEN_UP;
"↓"                     return TOKEN_DOWN;
[<>^=,;:.|()\[\]{}]     return yytext[0];

"**"|"//"|"&&"|"||"|"==="|"!=="|"<>"|"=/="|"=<"|"=>"|":="|"->"|"..."|"++"|[-+/]"="  return LEXEME_FOREIGN;
^[ \t]*"//".*                                       return LEXEME_FOREIGN_COMMENT;
"/*"([^*]|"*"+[^*/])*"*"*"/"?                       return LEXEME_FOREIGN_COMMENT;
'[^'\n]*'|"‘"([^\n\xE2])*"’"                        return LEXEME_FOREIGN_TEXT;
\"([^"\\\n]|\\.)*\\?|{CURLY}({NOT_CURLY}|\\.)*\\?   return LEXEME_OPEN_TEXT;
"."[0-9]+                                           return LEXEME_BARE_POINT;
{CHARACTER}|{TAIL}                                  return LEXEME_FOREIGN;

%%

void *yyalloc(yy_size_t size, yyscan_t scanner) { return memory_new(size, 1); }
void *yyrealloc(void *block, yy_size_t size, yyscan_t scanner) { return memory_resize(block, size, 1); }
void yyfree(void *block, yyscan_t scanner) { free(block); }

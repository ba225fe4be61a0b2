/* The grammar. syntax/layout.c has already marked the keywords, the blocks and the ends of statements, and
   has checked that each statement may stand where it does; syntax/mistakes.c explains what does not parse. */
%require "3.6"
%define api.pure full
%define api.prefix {parser_}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%expect 0
%param {Parser *parser}

%code requires {
#include "lang/syntax/actions.h"
}

%code {
#define YYMAXDEPTH (8 * LIMIT_NESTING)
#define YYMALLOC(size) memory_new(size, 1)
#define YYFREE free
#define YYLLOC_DEFAULT(whole, parts, count) \
  ((whole) = span_join(YYRHSLOC(parts, (count) ? 1 : 0), YYRHSLOC(parts, count)))

#define NODE(KIND, where, ...) tree_node(parser, (Node){.kind = NODE_##KIND, .span = where, __VA_ARGS__})
#define LEAF(KIND, token) tree_leaf(parser, NODE_##KIND, token)
#define STATEMENT(keyword, where, ...) tree_statement(parser, keyword, (Node){.span = where, __VA_ARGS__})
#define CHAIN(left, OP, right) tree_link(parser, NODE_CHAIN, left, IR_##OP, right)
#define COMPARE(left, OP, right) tree_link(parser, NODE_COMPARISON, left, IR_##OP, right)
#define NONE ((Nodes){0})
#define ONE(node) tree_append(NONE, node)

static int yylex(YYSTYPE *value, Span *span, Parser *parser);
static void yyerror(const Span *span, Parser *parser, const char *message);
}

%token <const Token *>
  NAME "a name"  NUMBER "a number"  TEXT "a text in double quotes"
  TRUE "true"  FALSE "false"  INF "inf"  UP "↑"  DOWN "↓"  STAR "a star"
  PARAM "param"  STATE "state"  LET "let"  DEF "def"  RETURN "return"  ENUM "enum"  IMPORT "import"
  MODEL "model"  IMPARTIAL "impartial"  PARTIZAN "partizan"  MINIMAX "minimax"  POLICY "policy"
  DECISION "decision"  TERMINAL "terminal"  MINIMIZE "minimize"  MAXIMIZE "maximize"  DISCOUNT "discount"
  BOUND "bound"  ESTIMATE "estimate"  SYMMETRY "symmetry"  VIEW "view"  MISERE "misere"  SEES "sees"
  KNOWN "known"  PREFER "prefer"
  WHEN "when"  CHANCE "chance"  ADVERSARY "adversary"  COST "cost"  REWARD "reward"  NEXT "next"
  BECOME "become"  FINISH "finish"  SOLVE "solve"  PRINT "print"  TABLE "table"  GRID "grid"  ASSERT "assert"
  TEST "test"  POINTS "points"  HINT "hint"  HIDDEN "hidden"  LABEL "label"  SAY "say"  PICK "pick"
%token EOF 0 "the end of the file"
%token
  AND "and"  OR "or"  NOT "not"  IN "in"  NOT_IN "not in"  IF "if"  THEN "then"  ELSE "else"  FOR "for"
  DIV "div"  MOD "mod"  BY "by"  WITH "with"  OF "of"  AS "as"  GAME "game"
  EQUAL "=="  NOT_EQUAL "!="  LESS_EQUAL "<="  GREATER_EQUAL ">="  DOTS ".."  PLUS_MINUS "+-"
  STAR_OF "a star before its number"  CROSS "×"
  BLOCK "{"  BLOCK_END "}"  END "the end of the line"

%type <const Token *> kind objective amount wording takes_value takes_nothing
%type <Node *> statement line name module model_name domain declared_domain default parameter header choice
%type <Node *> pattern clause for_clause expr primary argument options
%type <Nodes> statements block names words parameters choices patterns clauses guarded
%type <Nodes> exprs elements pairs arguments

%precedence "else"
%left "or"
%left "and"
%precedence "not"
%left "==" "!=" '<' "<=" '>' ">=" "in" "not in"
%nonassoc ".."
%precedence "by"
%left '+' '-' "+-"
%left '*' '/' "div" "mod"
%precedence PREFIX
%right '^'

%%

file: statements                                    { parser->result = $1; }

statements
  : %empty                                          { $$ = NONE; }
  | statements statement                            { $$ = tree_append($1, $2); }

statement
  : line END
  | error END                                       { $$ = NODE(BROKEN, @$); yyerrok; }

block: "{" statements "}"                           { $$ = $2; }

/* ---- Statements ---- */

line
  : "param" name declared_domain default            { $$ = STATEMENT($1, @$, $2, $4, $3); }
  | "state" name declared_domain default            { $$ = STATEMENT($1, @$, $2, $4, $3); }
  | "let" pattern '=' expr                          { $$ = STATEMENT($1, @$, $2, $4); }
  | "def" name header '=' expr                      { $$ = STATEMENT($1, @$, $2, $5, $3); }
  | "def" name header block                         { $$ = STATEMENT($1, @$, $2, NULL, $3, $4); }
  | "enum" name '=' names                           { $$ = STATEMENT($1, @$, $2, .items = $4); }
  | "import" module                                 { $$ = STATEMENT($1, @$, $2); }
  | "import" module "as" name                       { $$ = STATEMENT($1, @$, $2, $4); }
  | kind name block                                 { $$ = STATEMENT($1, @$, $2, .items = $3); }
  | "policy" name "for" model_name '=' expr         { $$ = STATEMENT($1, @$, $2, $6, $4); }
  | "decision" name block                           { $$ = STATEMENT($1, @$, $2, NULL, NODE(LIST, @2), $3); }
  | "decision" name '(' choices comma ')' block
      { $$ = STATEMENT($1, @$, $2, NULL, NODE(LIST, @4, .items = $4), $7); }
  | "terminal" expr                                 { $$ = STATEMENT($1, @$, $2); }
  | "terminal" expr block                           { $$ = STATEMENT($1, @$, $2, .items = $3); }
  | objective words                                 { $$ = STATEMENT($1, @$, .items = $2); }
  | "symmetry" name '=' expr                        { $$ = STATEMENT($1, @$, $2, $4); }
  | "sees" name '=' expr                            { $$ = STATEMENT($1, @$, $2, $4); }
  | "prefer" name name                              { $$ = STATEMENT($1, @$, $2, $3); }
  | "known" expr                                    { $$ = STATEMENT($1, @$, $2); }
  | "known" expr "if" expr                          { $$ = STATEMENT($1, @$, $2, $4); }
  | "chance" pattern "in" expr                      { $$ = STATEMENT($1, @$, $2, $4); }
  | "chance" pattern "in" expr "with" expr          { $$ = STATEMENT($1, @$, $2, $4, $6); }
  | "adversary" pattern "in" expr                   { $$ = STATEMENT($1, @$, $2, $4); }
  | "adversary" pattern "in" expr "if" expr         { $$ = STATEMENT($1, @$, $2, $4, $6); }
  | amount expr guarded                             { $$ = STATEMENT($1, @$, $2, .items = $3); }
  | "next" primary '=' expr guarded                 { $$ = STATEMENT($1, @$, $2, $4, .items = $5); }
  | wording exprs guarded
      { $$ = STATEMENT($1, @$, NODE(LIST, @2, .items = $2), .items = $3); }
  | "print"                                         { $$ = STATEMENT($1, @$); }
  | "print" exprs                                   { $$ = STATEMENT($1, @$, .items = $2); }
  | "table" exprs clauses
      { $$ = STATEMENT($1, @$, NODE(LIST, @2, .items = $2), .items = $3); }
  | "grid" expr clauses                             { $$ = STATEMENT($1, @$, $2, .items = $3); }
  | "assert" expr                                   { $$ = STATEMENT($1, @$, $2); }
  | "assert" expr clauses                           { $$ = STATEMENT($1, @$, $2, .items = $3); }
  | "test" TEXT block                               { $$ = STATEMENT($1, @$, LEAF(TEXT, $2), .items = $3); }
  | takes_value expr                                { $$ = STATEMENT($1, @$, $2); }
  | takes_nothing                                   { $$ = STATEMENT($1, @$); }

kind: "model" | "impartial" "game" | "partizan" "game" | "minimax" "game"
objective: "minimize" | "maximize"
amount: "cost" | "reward"
wording: "label" | "say" | "pick"
takes_value
  : "return" | "discount" | "bound" | "estimate" | "view" | "when" | "become"
  | "solve" | "points" | "hint"
takes_nothing: "misere" | "finish" | "hidden"

comma: %empty | ','
name: NAME                                          { $$ = LEAF(NAME, $1); }

names
  : name                                            { $$ = ONE($1); }
  | names ',' name                                  { $$ = tree_append($1, $3); }

words
  : name                                            { $$ = ONE($1); }
  | words name                                      { $$ = tree_append($1, $2); }

module
  : name
  | TEXT                                            { $$ = LEAF(TEXT, $1); }

model_name
  : name
  | name '.' name                                   { $$ = NODE(FIELD, @$, $1, $3); }

declared_domain
  : %empty                                          { $$ = NULL; }
  | ':' domain                                      { $$ = $2; }

domain
  : expr
  | expr "of" domain                                { $$ = NODE(OF, @$, $1, $3); }

default
  : %empty                                          { $$ = NULL; }
  | '=' expr                                        { $$ = $2; }

header
  : '(' ')'                                         { $$ = NODE(LIST, @$); }
  | '(' parameters comma ')'                        { $$ = NODE(LIST, @$, .items = $2); }

parameters
  : parameter                                       { $$ = ONE($1); }
  | parameters ',' parameter                        { $$ = tree_append($1, $3); }

parameter: name default                             { $$ = NODE(NAMED, @$, $1, $2); }

choices
  : choice                                          { $$ = ONE($1); }
  | choices ',' choice                              { $$ = tree_append($1, $3); }

choice: pattern "in" expr                           { $$ = NODE(FOR, @$, $1, $3); }

/* ---- Patterns and clauses ---- */

pattern
  : name
  | '(' pattern ')'                                 { $$ = $2; }
  | '(' pattern ',' ')'                             { $$ = NODE(TUPLE, @$, .items = ONE($2)); }
  | '(' patterns comma ')'                          { $$ = NODE(TUPLE, @$, .items = $2); }

patterns
  : pattern ',' pattern                             { $$ = tree_append(ONE($1), $3); }
  | patterns ',' pattern                            { $$ = tree_append($1, $3); }

clauses
  : for_clause                                      { $$ = ONE($1); }
  | clauses clause                                  { $$ = tree_append($1, $2); }

/* After `cost`, `reward` and `next` the clauses may be missing, and may start with `if`. */
guarded
  : %empty                                          { $$ = NONE; }
  | guarded clause                                  { $$ = tree_append($1, $2); }

clause
  : for_clause
  | "if" expr                                       { $$ = NODE(IF, @$, $2); }
  | "let" pattern '=' expr                          { $$ = NODE(LET, @$, $2, $4); }

for_clause: "for" choice                            { $$ = $2; }

/* ---- Expressions ---- */

expr
  : primary
  | "if" expr "then" expr "else" expr               { $$ = NODE(CONDITIONAL, @$, $2, $4, $6); }
  | expr "or" expr                                  { $$ = CHAIN($1, OR, $3); }
  | expr "and" expr                                 { $$ = CHAIN($1, AND, $3); }
  | "not" expr                                      { $$ = NODE(PREFIX, @$, $2, .op = IR_NOT); }
  | expr "==" expr                                  { $$ = COMPARE($1, EQUAL, $3); }
  | expr "!=" expr                                  { $$ = COMPARE($1, NOT_EQUAL, $3); }
  | expr '<' expr                                   { $$ = COMPARE($1, LESS, $3); }
  | expr "<=" expr                                  { $$ = COMPARE($1, LESS_EQUAL, $3); }
  | expr '>' expr                                   { $$ = COMPARE($1, GREATER, $3); }
  | expr ">=" expr                                  { $$ = COMPARE($1, GREATER_EQUAL, $3); }
  | expr "in" expr                                  { $$ = COMPARE($1, IN, $3); }
  | expr "not in" expr                              { $$ = COMPARE($1, NOT_IN, $3); }
  | expr ".." expr                                  { $$ = NODE(RANGE, @$, $1, $3); }
  | expr ".." expr "by" expr %prec ".."             { $$ = NODE(RANGE, @$, $1, $3, $5); }
  | expr '+' expr                                   { $$ = CHAIN($1, ADD, $3); }
  | expr '-' expr                                   { $$ = CHAIN($1, SUBTRACT, $3); }
  | expr "+-" expr
      { $$ = CHAIN($1, ADD, NODE(SWITCH, span_join(@2, @3), $3)); }
  | "+-" expr                                       { $$ = NODE(SWITCH, @$, $2); }
  | expr '*' expr                                   { $$ = CHAIN($1, MULTIPLY, $3); }
  | expr '/' expr                                   { $$ = CHAIN($1, DIVIDE, $3); }
  | expr "div" expr                                 { $$ = CHAIN($1, FLOOR_DIVIDE, $3); }
  | expr "mod" expr                                 { $$ = CHAIN($1, MODULO, $3); }
  | '-' expr %prec PREFIX                           { $$ = NODE(PREFIX, @$, $2, .op = IR_NEGATE); }
  | '+' NUMBER                                      { $$ = NODE(NUMBER, @$, .text = $2->text); }
  | STAR_OF expr %prec PREFIX                       { $$ = NODE(STAR, @$, $2); }
  | expr '^' expr                                   { $$ = CHAIN($1, POWER, $3); }

primary
  : name
  | NUMBER                                          { $$ = LEAF(NUMBER, $1); }
  | TEXT                                            { $$ = LEAF(TEXT, $1); }
  | "true"                                          { $$ = LEAF(TRUE, $1); }
  | "false"                                         { $$ = LEAF(FALSE, $1); }
  | "inf"                                           { $$ = LEAF(INFINITY, $1); }
  | "↑"                                             { $$ = LEAF(UP, $1); }
  | "↓"                                             { $$ = LEAF(DOWN, $1); }
  | STAR                                            { $$ = LEAF(STAR, $1); }
  | '(' expr ')'                                    { $$ = tree_parenthesize($2, @$); }
  | '(' expr ',' elements ')'                       { $$ = NODE(TUPLE, @$, .items = tree_prepend($2, $4)); }
  | '[' elements ']'                                { $$ = NODE(LIST, @$, .items = $2); }
  | '[' expr clauses comma ']'
      { $$ = NODE(COMPREHENSION, @$, $2, .items = $3, .reducer = IR_REDUCE_LIST); }
  | '{' elements '}'                                { $$ = NODE(SET, @$, .items = $2); }
  | '{' expr clauses comma '}'
      { $$ = NODE(COMPREHENSION, @$, $2, .items = $3, .reducer = IR_REDUCE_SET); }
  | '{' ':' '}'                                     { $$ = NODE(MAP, @$); }
  | '{' pairs comma '}'                             { $$ = NODE(MAP, @$, .items = $2); }
  | '{' expr ':' expr clauses comma '}'
      { $$ = NODE(COMPREHENSION, @$, $2, $4, .items = $5, .reducer = IR_REDUCE_MAP); }
  | '{' options '|' options '}'                     { $$ = NODE(GAME, @$, $2, $4); }
  | primary '[' exprs comma ']'                     { $$ = NODE(INDEX, @$, $1, .items = $3); }
  | primary '.' name                                { $$ = NODE(FIELD, @$, $1, $3); }
  | primary '(' ')'                                 { $$ = NODE(CALL, @$, $1); }
  | primary '(' arguments comma ')'                 { $$ = NODE(CALL, @$, $1, .items = $3); }
  | primary '(' expr clauses comma ')'
      { $$ = NODE(CALL, @$, $1, .items = ONE(NODE(GENERATOR, span_join(@3, @4), $3, .items = $4))); }

exprs
  : expr                                            { $$ = ONE($1); }
  | exprs ',' expr                                  { $$ = tree_append($1, $3); }

elements
  : %empty                                          { $$ = NONE; }
  | exprs comma

options: elements                                   { $$ = NODE(LIST, @$, .items = $1); }

pairs
  : expr ':' expr                                   { $$ = tree_append(ONE($1), $3); }
  | pairs ',' expr ':' expr                         { $$ = tree_append(tree_append($1, $3), $5); }

arguments
  : argument                                        { $$ = ONE($1); }
  | arguments ',' argument                          { $$ = tree_append($1, $3); }

argument
  : expr
  | name '=' expr                                   { $$ = NODE(NAMED, @$, $1, $3); }

%%

static int yylex(YYSTYPE *value, Span *span, Parser *parser) {
  const Token *token = value->TOKEN_NAME = parser_take(parser);
  *span = token->span;
  if (!token->faulty) return token->kind;
  parser_skip_statement(parser);
  return TOKEN_PARSER_error;
}

/* Called only when the parser's own stack is full. */
static void yyerror(const Span *span, Parser *parser, const char *message) {
  token_report_nesting(parser->syntax->problems, *span);
}

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
  yysymbol_kind_t symbols[YYNTOKENS];
  const char *names[YYNTOKENS];
  int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
  for (int i = 0; i < count; i++) names[i] = yysymbol_name(symbols[i]);
  mistake_explain(parser, (Expected){names, count > 0 ? (size_t)count : 0});
  parser_skip_statement(parser);
  return 0;
}

" Syntax of .orms files. A statement's keyword is one only where a statement starts.
if exists("b:current_syntax")
  finish
endif

let s:start = '\%(^\s*\|[{;]\s*\)\@40<='

function! s:Match(group, before, words, after) abort
  execute 'syntax match' a:group '/' . a:before . '\<\%(' . join(split(a:words), '\|') . '\)\>' . a:after . '/'
endfunction

call s:Match('ormsBuiltin', '', '
      \ abs absorption after all alphabeta any argmax argmin atan bars beside best bias binomial birthday box caption
      \ ceil circle compare cos count decimal decisions distribution dominated drawing equilibria equivalent error exp
      \ factorial fill first floor fuzzy game gcd grundy home images index intersection join keys kind last layout
      \ leaves len line list ln lower matrix max mean mex min mirrors network opponent options outcome outcomes parts
      \ permutations plan plans plot product read regions replace reverse round saddles sample search set sign sin sort split
      \ sqrt states stationary stops strategy subsets sum tan temperature terminal text titled totals towers transpose
      \ upper value values ways xor zip', '\ze(')
call s:Match('ormsStatement', s:start, '
      \ param state let def return enum import policy solve print table grid assert test decision terminal
      \ discount bound symmetry known view estimate sees label say pick misere when chance adversary cost reward next become finish
      \ points hint hidden model', '')
call s:Match('ormsStatement', s:start, 'impartial partizan minimax', '\s\+game\>')
call s:Match('ormsStatement', s:start, 'minimize maximize',
      \ '\%(\s\+\%(steps\|cost\|reward\|max\|min\|product\|average\)\>\)*')
call s:Match('ormsStatement', s:start, 'prefer', '\>\%(\s\+\%(less\|more\)\>\)\=')
delfunction s:Match

syntax keyword ormsReserved and or not in if then else for let div mod by with of as
syntax keyword ormsConstant true false inf pi Left Right up down turn stuck
syntax match ormsType /\<\%(bool\|int\|number\|list\|set\)\>(\@!/
syntax match ormsNumber /\<\d[0-9_]*\%(\.\d[0-9_]*\)\=\%([eE][-+]\=\d\+\)\=/
syntax match ormsEscape /\\["\\n]/ contained
syntax region ormsText start=/"/ skip=/\\./ end=/"/ oneline contains=ormsEscape
syntax match ormsComment /#.*/ contains=@Spell

highlight default link ormsBuiltin Function
highlight default link ormsStatement Statement
highlight default link ormsReserved Keyword
highlight default link ormsConstant Constant
highlight default link ormsType Type
highlight default link ormsNumber Number
highlight default link ormsEscape SpecialChar
highlight default link ormsText String
highlight default link ormsComment Comment

let b:current_syntax = "orms"

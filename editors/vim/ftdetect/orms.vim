autocmd BufRead,BufNewFile *.orms setfiletype orms

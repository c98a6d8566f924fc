" Other assemblers use *.asm too, so such a file is ours only if it has one of our mnemonics.
autocmd BufRead,BufNewFile *.ask set filetype=illiac
autocmd BufRead *.asm,*.inc
      \ if search('\c\<\(ADRN\|SBRN\|MLRN\|TXLTM\|ENDWHERE\|IFILL\|IBLK\)\>', 'cnw') |
      \   set filetype=illiac |
      \ endif

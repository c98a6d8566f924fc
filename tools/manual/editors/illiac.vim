" Other assemblers use *.asm too, so such a file is ours only if it has one of our own mnemonics or
" declarations. extension.js has the same test for VS Code.
autocmd BufRead,BufNewFile *.ask set filetype=illiac
autocmd BufRead *.asm,*.inc
      \ if search('\c\v<(ADRN|SBRN|MLRN|TXLTM|ENDWHERE)>|^\s*\w+:\s*I?(BLK|FILL|MATRIX)>', 'cnw') |
      \   set filetype=illiac |
      \ endif

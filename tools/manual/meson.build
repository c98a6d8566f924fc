manual = executable(
  'illiac-manual',
  files('commands.c', 'completion.c', 'language.c', 'main.c'),
  dependencies: core,
)

data = get_option('datadir')
generated_files = {}
foreach kind, place : {
  'man': [get_option('mandir') / 'man1', 'illiac.1'],
  'bash': [data / 'bash-completion/completions', 'illiac'],
  'zsh': [data / 'zsh/site-functions', '_illiac'],
  'vim': [data / 'vim/vimfiles/syntax', 'illiac.vim'],
  'vscode': [data / 'illiac/vscode', 'illiac.tmLanguage.json'],
}
  generated_files += {
    kind: custom_target(
      kind,
      command: [manual, kind],
      output: place[1],
      capture: true,
      install: true,
      install_dir: place[0],
    ),
  }
endforeach
install_data('editors/illiac.vim', install_dir: data / 'vim/vimfiles/ftdetect')

run_target(
  'update-docs',
  command: [
    'sh',
    '-c',
    'for page in commands instructions; do "$0" $page > "$1/docs/$page.md" || exit; done',
    manual,
    meson.project_source_root(),
  ],
)

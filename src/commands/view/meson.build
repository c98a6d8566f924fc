# illiac-view has the same command with another cli_view_run.
view_command = files('command.c')
cli_sources += view_command + files('launch.c')

# Other hosts compile the bridge too, so that their warnings and linters see it.
if not is_web
  static_library('web-bridge', 'bridge.c', dependencies: view_drawing)
  subdir_done()
endif

executable(
  'module',
  'bridge.c',
  dependencies: view_drawing,
  link_args: [
    '--no-entry',
    '-O1',
    '-sMODULARIZE',
    '-sENVIRONMENT=web',
    '-sDYNAMIC_EXECUTION=0',
    '-sWASM_BIGINT',
    '-sALLOW_MEMORY_GROWTH',
    '-sALLOW_TABLE_GROWTH',
    '-sMAXIMUM_MEMORY=2GB',
    '-sTOTAL_STACK=8MB',
    '-sEXPORTED_FUNCTIONS=_malloc,_free',
    '-sEXPORTED_RUNTIME_METHODS=addFunction,UTF8ToString',
  ],
)

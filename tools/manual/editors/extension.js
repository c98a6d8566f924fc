// Other assemblers use *.asm too, so such a file is ours only if it has one of our own mnemonics or
// declarations. illiac.vim has the same test for Vim.
/* global require, exports */
// eslint-disable-next-line @typescript-eslint/no-require-imports -- VS Code loads CommonJS
const { languages, workspace } = require('vscode');

const OURS = /\b(ADRN|SBRN|MLRN|TXLTM|ENDWHERE)\b|^[ \t]*\w+:[ \t]*I?(BLK|FILL|MATRIX)\b/im;

// Choosing another language closes a document and opens it again. That choice must stay.
const claimed = new WeakSet();

function claim(document) {
  if (claimed.has(document) || !/\.(asm|inc)$/i.test(document.fileName)) return;
  if (!OURS.test(document.getText())) return;
  claimed.add(document);
  languages.setTextDocumentLanguage(document, 'illiac');
}

exports.activate = (context) => {
  workspace.textDocuments.forEach(claim);
  context.subscriptions.push(
    workspace.onDidOpenTextDocument(claim),
    workspace.onDidSaveTextDocument(claim),
  );
};

// A lab's sheet or a page of the manual as elements. Markup in the text stays text, and pictures are not fetched.
import { lexer, type MarkedToken, type Token } from 'marked';
import { h, preformatted, table, type Child } from './dom';

function render(tokens: Token[] = []): Child[] {
  return (tokens as MarkedToken[]).map((token): Child => {
    switch (token.type) {
      case 'heading':
        return h(token.depth === 1 ? 'h2' : 'h3', {}, render(token.tokens));
      case 'paragraph':
        return h('p', {}, render(token.tokens));
      case 'blockquote':
      case 'strong':
      case 'em':
      case 'del':
        return h(token.type, {}, render(token.tokens));
      case 'list': {
        const items = token.items.map((item) => h('li', {}, render(item.tokens)));
        return h(token.ordered ? 'ol' : 'ul', { start: token.start || undefined }, items);
      }
      case 'table':
        return table(
          token.header.map((cell) => cell.text),
          token.rows.map((row) => row.map((cell) => render(cell.tokens))),
        );
      case 'code':
        return preformatted(token.text);
      case 'codespan':
        return h('code', {}, token.text);
      case 'link':
        return /^https?:/.test(token.href)
          ? h('a', { href: token.href, target: '_blank', rel: 'noreferrer' }, render(token.tokens))
          : render(token.tokens);
      case 'text':
        return token.tokens ? render(token.tokens) : token.text;
      case 'escape':
      case 'image':
        return token.text;
      case 'br':
      case 'hr':
        return h(token.type);
      case 'space':
      case 'def':
        return null;
      default:
        return token.raw;
    }
  });
}

/** A line that only links to the sheet's translation is left out: the page has its own switch. */
export function markdown(text: string): HTMLElement {
  const body = text.replace(/^\[[^\]\n]*\]\(README[\w.]*\)$/m, '');
  return h('div', { class: 'prose' }, render(lexer(body)));
}

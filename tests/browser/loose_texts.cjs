// Prints, as JSON, each string in the given TypeScript files that looks like text for a player.
// Run it in a folder whose node_modules has the compiler.

const { readFileSync } = require("node:fs");
const ts = require(require.resolve("typescript", { paths: [process.cwd()] }));

// This matches a capitalised word, two words in a row, or a letter outside ASCII.
const PROSE = /\b[A-Z][a-z]+\b|[a-z]{2,} [a-z]{2,}|(?![a-z])\p{L}(?<![A-Z])/u;
const ROUTE = /^(GET|POST|PATCH|DELETE) \//;
// Each of these functions shows its arguments, from the one at this index on.
const SHOWN_FROM = { h: 2, svg: 2, setText: 1 };
const SHOWS_ALL =
  /^(append|prepend|replaceChildren|note|sideCard|setTitle|confirm|alert|showMessage)$/;
const SHOWN_PROPERTY = /^(aria-label|ariaLabel|title|placeholder|alt|label|textContent|innerText)$/;

const lastName = (node) => (node.name ?? node).text ?? "";
const operator = (node) => (ts.isBinaryExpression(node) ? node.operatorToken.getText() : "");

/** Returns the largest expression whose value may contain this string. */
function outermost(node) {
  const { parent } = node;
  const passesOn =
    ts.isParenthesizedExpression(parent) ||
    ts.isTemplateSpan(parent) ||
    ts.isTemplateExpression(parent) ||
    (ts.isConditionalExpression(parent) && parent.condition !== node) ||
    ["+", "??", "||", "&&"].includes(operator(parent));
  return passesOn ? outermost(parent) : node;
}

function destination(value) {
  const { parent } = value;
  if (ts.isPropertyAssignment(parent)) return parent.name === value ? "" : lastName(parent.name);
  if (operator(parent) === "=") return lastName(parent.left);
  return parent.arguments?.includes(value) ? lastName(parent.expression) : "";
}

function isShown(value) {
  const name = destination(value);
  const index = value.parent.arguments?.indexOf(value);
  if (index === undefined) return SHOWN_PROPERTY.test(name);
  // The catalogue's functions, such as `t.sentences`, show what they are given.
  if (value.parent.expression.getText().startsWith("t.")) return true;
  return SHOWS_ALL.test(name) || index >= SHOWN_FROM[name] || (name === "Option" && index === 0);
}

// A key's name, a CSS class and an exception's message are for programmers.
const isCode = (value) =>
  ["===", "!=="].includes(operator(value.parent)) ||
  /^(class|className|Error)$/.test(destination(value));

const found = [];
for (const path of process.argv.slice(2)) {
  const visit = (node) => {
    if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) {
      const [{ text }, value] = [node, outermost(node)];
      const isProse = PROSE.test(text) && !ROUTE.test(text) && !isCode(value);
      if (isProse || (/\p{L}/u.test(text) && isShown(value))) found.push(text);
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true));
}
console.log(JSON.stringify(found));

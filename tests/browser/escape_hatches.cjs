// Prints, as JSON, each place in the given TypeScript files that steps around the type checker.
// Run it in a folder whose node_modules has the compiler.

const { readFileSync } = require("node:fs");
const ts = require(require.resolve("typescript", { paths: [process.cwd()] }));

function hatch(node) {
  if (ts.isAsExpression(node) && node.type.getText() === "const") return undefined;
  if (ts.isAsExpression(node) || ts.isTypeAssertionExpression(node)) return "cast";
  if (ts.isNonNullExpression(node) || node.exclamationToken) return "non-null";
  if (node.kind === ts.SyntaxKind.AnyKeyword) return "any";
  // It returns `any`, so whatever takes its result is a cast in all but name.
  if (ts.isCallExpression(node) && node.expression.getText() === "JSON.parse") return "parse";
}

const found = [];
for (const path of process.argv.slice(2)) {
  const text = readFileSync(path, "utf8");
  const visit = (node) => {
    const kind = hatch(node);
    if (kind) found.push([kind, node.getText()]);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true));
  for (const [directive] of text.matchAll(/@ts-[a-z-]+/g)) found.push(["directive", directive]);
}
console.log(JSON.stringify(found));

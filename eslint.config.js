import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "dist/"] },
  js.configs.recommended,
  {
    rules: {
      curly: ["error", "multi-line"],
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  // skviz/views/bundles.py joins the modules, and knows only these forms.
  {
    files: ["assets/js/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        "ImportDefaultSpecifier",
        "ImportNamespaceSpecifier",
        "ImportExpression",
        "ImportDeclaration[specifiers.length=0]",
        "ExportDefaultDeclaration",
        "ExportAllDeclaration",
        "ExportSpecifier",
        "ExportNamedDeclaration > VariableDeclaration[kind='let']",
      ],
    },
  },
  // The state logic must stay free of the DOM, so that it can be tested without a browser.
  { files: ["assets/js/state/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  {
    files: ["assets/js/**", "benchmarks/*.js"],
    ignores: ["assets/js/state/**"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["tests/js/**"], languageOptions: { globals: globals.node } },
];

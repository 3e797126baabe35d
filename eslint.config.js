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
  // The browser gets each module as a data URL, which has no folder for a relative import.
  {
    files: ["assets/js/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ regex: "^(?!#player/)", message: "Import from #player/..." }] },
      ],
    },
  },
  // Names that start with an underscore are a library's private parts.
  {
    files: ["assets/js/**"],
    ignores: ["assets/js/private/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "MemberExpression[property.name=/^_/]", message: "Move this to private/." },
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
  // It runs in Node, and sends functions to a page.
  { files: [".ci/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];

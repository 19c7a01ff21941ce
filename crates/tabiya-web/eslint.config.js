import js from "@eslint/js";
import globals from "globals";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Text must stay text: build nodes with dom.js.",
}));

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-restricted-properties": ["error", ...markupSinks],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["page/**"], languageOptions: { globals: globals.browser } },
  { files: ["site/**"], languageOptions: { globals: globals.serviceworker } },
  // Tests run in Node.js, and hand some of their functions to the page.
  { files: ["browser/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];

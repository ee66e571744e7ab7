// CommonJS, so that NODE_PATH can point at tools that are installed outside the repository.
const js = require("@eslint/js");

module.exports = [
  js.configs.recommended,
  {
    languageOptions: {
      globals: { document: "readonly", getSelection: "readonly", navigator: "readonly" },
    },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
];

import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['ui/dist', 'ui/src/bindings']),
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  { files: ['ui/**'], languageOptions: { globals: globals.browser } },
  { files: ['tests/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  // A wrong assertion in a test only fails that test.
  { files: ['tests/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    files: ['ui/**'],
    ignores: ['ui/src/offline/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ group: ['@tauri-apps/*'], message: 'Reach Rust through src/offline.' }] },
      ],
    },
  },
);

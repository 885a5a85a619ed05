// The rules for clients/vscode, kept here so that it needs no second copy of the linters.
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

import common from './eslint.config.mjs';

export default defineConfig(common, {
  files: ['**/*.ts'],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: process.cwd() } },
});

// The packaged extension in code-server, driven through Chromium as a person would drive it.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { chromium } from 'playwright-core';

import { checkout } from './home.mjs';
import { until, untilExited } from './wait.mjs';

const QUIET = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'chat.disableAIFeatures': true,
  'json.schemaDownload.enable': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Default Dark Modern',
  'editor.minimap.enabled': false,
  'editor.quickSuggestions': { other: 'off' },
  'diffEditor.useInlineViewWhenSpaceIsLimited': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  // Otherwise a terminal's text is only pixels.
  'terminal.integrated.gpuAcceleration': 'off',
};

function onPath(name) {
  const files = process.env.PATH.split(':').map((folder) => path.join(folder, name));
  const found = files.find((file) => fs.existsSync(file));
  if (!found) throw new Error(`${name} is not on the PATH; run ./dev test --full`);
  return found;
}

export class VsCode {
  #server;
  #browser;
  #data;

  /** Installs the extension in the home of `project`, and opens that folder. */
  async start(project, settings) {
    const bin = process.env.TANDEM_CODE_SERVER_BIN;
    if (!bin) throw new Error('TANDEM_CODE_SERVER_BIN is not set; run ./dev test --full');
    this.#data = path.join(project.home.path, 'code-server');
    this.#writeSettings('User', QUIET);
    this.configure(settings);
    const node = path.join(bin, 'node');
    const env = { ...project.home.env, EXTENSIONS_GALLERY: '{}' };
    // conda's wrapper would split arguments at spaces.
    const common = [
      path.join(bin, '../share/code-server/out/node/entry.js'),
      ...['--user-data-dir', this.#data, '--extensions-dir', path.join(this.#data, 'extensions')],
    ];
    const vsix = path.join(checkout, 'build/tandem.vsix');
    execFileSync(node, [...common, '--install-extension', vsix], { env, stdio: 'pipe' });

    const disabled = ['telemetry', 'update-check', 'workspace-trust', 'proxy'];
    const flags = ['--bind-addr', '127.0.0.1:0', '--auth', 'none'];
    this.#server = spawn(node, [...common, ...flags, ...disabled.map((x) => `--disable-${x}`)], {
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    let output = '';
    this.#server.stdout.on('data', (chunk) => (output += chunk));
    const [address] = await until('code-server', () => output.match(/http:\/\/127\.0\.0\.1:\d+\//));

    this.#browser = await chromium.launch({
      executablePath: onPath('chromium'),
      env: project.home.env,
      // No name resolves, so the page reaches nothing but the server.
      args: ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
    this.page = await this.#browser.newPage({ viewport: { width: 1280, height: 560 } });
    this.page.setDefaultTimeout(60_000);
    await this.page.goto(`${address}?folder=${encodeURIComponent(project.root)}`);
  }

  async stop() {
    await this.#browser?.close();
    if (!this.#server) return;
    process.kill(-this.#server.pid, 'SIGKILL');
    await untilExited(this.#server.pid);
  }

  #writeSettings(kind, settings) {
    fs.mkdirSync(path.join(this.#data, kind), { recursive: true });
    fs.writeFileSync(path.join(this.#data, kind, 'settings.json'), JSON.stringify(settings));
  }

  /** Replaces the settings of machine scope. */
  configure(settings) {
    this.#writeSettings('Machine', settings);
  }

  find(selector, hasText) {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  sees(selector, text) {
    return this.find(selector, text).waitFor();
  }

  seesNo(selector, text) {
    return this.find(selector, text).waitFor({ state: 'detached' });
  }

  click(selector, text) {
    return this.find(selector, text).click();
  }

  async dismissNotification() {
    await this.find('.notification-toast').hover();
    await this.click('.notification-toast .codicon-notifications-clear');
  }

  /** Of the window, once its diff has syntax colours. */
  async screenshot(file) {
    await this.sees('.modified .view-line span[class^=mtk]', /^except$/);
    await this.page.mouse.move(0, 0);
    await this.page.screenshot({ path: file });
  }

  /** Chooses from the menu of the status-bar item. */
  async choose(entry) {
    await this.click('.statusbar-item', 'tandem:');
    await this.click('.quick-input-list .monaco-list-row', entry);
  }

  async open(file) {
    await this.click('.command-center-center');
    await this.find('.quick-input-box input').fill(file);
    await this.click('.quick-input-list .monaco-list-row', path.basename(file));
    await this.sees('.tab.active', path.basename(file));
  }

  /** Types at the end of the file. */
  async append(file, text) {
    await this.open(file);
    await this.click(`.monaco-editor[data-uri$="/${file}"] .view-line`);
    await this.page.keyboard.press('Control+End');
    await this.page.keyboard.insertText(text);
    await this.sees('.tab.active.dirty');
  }

  /** Presses Apply or Reject, and waits for that review's tab to close. */
  async answer(button) {
    const [title] = (await this.find('.tab.active', /Review \d+/).innerText()).match(/Review \d+/);
    await this.click('.editor-actions .action-label', button);
    await this.seesNo('.tab', new RegExp(`${title}\\b`));
  }
}

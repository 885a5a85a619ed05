// `node pack.mjs FILE` bundles the extension and writes it as a .vsix, which is a zip with two
// manifests. Microsoft's vsce would do too, but needs Node 22 and brings a publishing client.
import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';

import { build } from 'esbuild';
import { ZipFile } from 'yazl';

const here = path.dirname(fileURLToPath(import.meta.url));
const read = (file) => fs.readFileSync(path.join(here, file), 'utf8');
const xml = (text) => text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
const manifest = JSON.parse(read('package.json'));

const { outputFiles, metafile } = await build({
  absWorkingDir: here,
  entryPoints: ['src/extension.ts'],
  external: ['vscode'],
  platform: 'node',
  target: 'node20',
  bundle: true,
  minify: true,
  metafile: true,
  write: false,
});

function bundledLicences() {
  const packageOf = (input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [];
  return [...new Set(Object.keys(metafile.inputs).flatMap(packageOf))].sort().map((folder) => {
    const file = fs.readdirSync(path.join(here, folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} is bundled but has no licence file`);
    return `${JSON.parse(read(`${folder}/package.json`)).name}\n\n${read(`${folder}/${file}`)}`;
  });
}

const TYPES = {
  js: 'application/javascript',
  json: 'application/json',
  svg: 'image/svg+xml',
  txt: 'text/plain',
  vsixmanifest: 'text/xml',
};

const files = {
  '[Content_Types].xml': `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
${Object.entries(TYPES)
  .map(([ending, type]) => `  <Default Extension=".${ending}" ContentType="${type}"/>`)
  .join('\n')}
</Types>
`,
  'extension.vsixmanifest': `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${manifest.name}" Version="${manifest.version}" Publisher="${manifest.publisher}"/>
    <DisplayName>${xml(manifest.displayName)}</DisplayName>
    <Description>${xml(manifest.description)}</Description>
    <License>extension/LICENSE.txt</License>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
  </Assets>
</PackageManifest>
`,
  'extension/package.json': read('package.json'),
  'extension/extension.js': outputFiles[0].text,
  'extension/icon.svg': read('icon.svg'),
  'extension/LICENSE.txt': read('../../LICENSE'),
  'extension/ThirdPartyNotices.txt': bundledLicences().join('\n\n'),
};

const zip = new ZipFile();
for (const [name, text] of Object.entries(files)) zip.addBuffer(Buffer.from(text), name);
zip.end();
fs.mkdirSync(path.dirname(process.argv[2]), { recursive: true });
await pipeline(zip.outputStream, fs.createWriteStream(process.argv[2]));

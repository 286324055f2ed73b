// The custom-elements manifest, for editors and tools. It is read off the tables of docs/element.md, so that each
// name is described once; a test holds it against the real element.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dist, root } from './shell.js';

const CLASS = { name: 'EndlessTerrainElement', module: 'endless-terrain.js' };

/**
 * The entries of the first table under a heading: one for each name in backticks in a row's first cell, described by
 * its last cell.
 * @param {string} page
 * @param {string} heading
 */
function entries(page, heading) {
  const table = page.split(`# ${heading}\n`)[1]?.match(/(^\|.*\n)+/m)?.[0];
  if (!table) throw new Error(`docs/element.md has no table under "${heading}"`);
  return table
    .trim()
    .split('\n')
    .slice(2)
    .flatMap((row) => {
      const cells = row.split('|').slice(1, -1);
      const names = [...(cells[0] ?? '').matchAll(/`([\w-]+)[^`]*`/g)].map((match) => String(match[1]));
      return names.map((name) => ({ name, description: cells.at(-1)?.trim() }));
    });
}

export function writeManifest() {
  const page = readFileSync(join(root, 'docs/element.md'), 'utf8');
  const attributes = entries(page, 'Attributes').map((attribute) => ({
    ...attribute,
    fieldName: attribute.name.replace(/-(\w)/, (_, letter) => letter.toUpperCase()),
  }));
  const fields = attributes.map(({ fieldName, name, description }) => ({
    name: fieldName,
    attribute: name,
    description,
  }));
  const others = entries(page, 'Properties').filter(({ name }) => !fields.some((field) => field.name === name));
  const element = {
    kind: 'class',
    name: CLASS.name,
    customElement: true,
    tagName: 'endless-terrain',
    description: 'An endless landscape to fly over.',
    superclass: { name: 'HTMLElement' },
    attributes,
    members: [
      ...[...fields, ...others].map((field) => ({ kind: 'field', ...field })),
      ...entries(page, 'Methods').map((method) => ({ kind: 'method', ...method })),
    ],
    events: entries(page, 'Events').map((event) => ({ ...event, type: { text: 'CustomEvent' } })),
    cssParts: entries(page, 'Parts'),
    cssProperties: entries(page, 'Custom properties'),
  };
  const exports = [
    { kind: 'js', name: CLASS.name, declaration: CLASS },
    { kind: 'custom-element-definition', name: element.tagName, declaration: CLASS },
  ];
  const modules = [{ kind: 'javascript-module', path: CLASS.module, declarations: [element], exports }];
  writeFileSync(
    join(dist, 'custom-elements.json'),
    `${JSON.stringify({ schemaVersion: '2.1.0', modules }, null, 2)}\n`,
  );
}

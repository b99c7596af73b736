// `make bench`: prints a Markdown table. `ONLY` picks measures by name, and `SIZES` picks data sets.

import { cpus, totalmem } from 'node:os';
import { cli } from './cli';
import { Dataset } from './datasets';
import { launch } from './launch';
import { HEADER, row, type Measure } from './report';
import { idle, resources } from './resources';
import { pull, replay } from './sync';
import { transfer } from './transfer';
import { web } from './web';
import { edit, window } from './window';

const ALL: Measure[] = [pull, window, edit, launch, resources, cli, transfer, replay, web, idle];

const words = (text?: string): string[] | undefined => text?.match(/\S+/g) ?? undefined;
const measures = ALL.filter(({ name }) => words(process.env.ONLY)?.includes(name) ?? true);
const sizes = words(process.env.SIZES) ?? ['1000', '10000', '100000', 'awkward'];
const storages = words(process.env.STORAGE) ?? ['plain', 'encrypted'];

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB\n\n${HEADER}`);
for (const size of measures.some(({ each }) => each) ? sizes : []) {
  const data = await (size === 'awkward' ? Dataset.awkward() : Dataset.generated(Number(size)));
  try {
    for (const storage of storages) {
      if (storage === 'encrypted') await data.encrypt();
      for (const { each } of measures) {
        for (const result of (await each?.(data)) ?? []) console.log(row(data.label, result));
      }
    }
  } finally {
    await data.desktop.stop();
  }
}
for (const { once } of measures) {
  for (const result of (await once?.()) ?? []) console.log(row('', result));
}

// Import and export.

import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { program } from '../e2e/harness/processes';
import { time, type Measure } from './report';

export const transfer: Measure = {
  name: 'import',
  async each(data) {
    const { desktop } = data;
    const file = path.join(desktop.home, 'export.json');
    let json = '';
    const exporting = await time(
      1,
      async () => (json = await desktop.run(program('clawtray-cli'), 'export', '--format', 'json')),
    );
    await writeFile(file, json);
    const importing = await data.inNewFolder(async (folder) => {
      const samples = await time(1, () => desktop.cli('import', file));
      if (data.isEncrypted) await desktop.cli('encryption', 'off');
      const [value] = JSON.parse(
        await desktop.run(program('clawtray-floors'), 'insert', `${folder}/clawtray.db`),
      ) as [number];
      return { samples, floor: { name: 'bare insert', value } };
    });
    return [
      { name: 'Import (CLI)', ...importing, target: '≤ 3×' },
      { name: 'Export (CLI)', samples: exporting },
    ];
  },
};

// Import and export. Rust asks for the file, and says when it needs the user to decide something.

import type { BadRow } from '../bindings/BadRow';
import type { ExportFormat } from '../bindings/ExportFormat';
import type { ImportOptions } from '../bindings/ImportOptions';
import type { Progress } from '../bindings/Progress';
import { ask } from '../kit/overlays.svelte';
import { call, codeOf, messageOf } from '../offline/bridge';
import { showNotice } from '../offline/offline-ui.svelte';
import { offerUndo, undoOfLastEdit } from '../tasks/actions';
import { counted, figure } from '../tasks/words';

class Transfer {
  doing = $state('');
  progress = $state.raw<Progress>();

  report(progress: Progress) {
    if (this.doing) this.progress = progress;
  }

  /** Does nothing while another is under way. */
  async run<T>(doing: string, job: () => Promise<T | null>): Promise<T | null> {
    if (this.doing) return null;
    this.doing = doing;
    try {
      return await job();
    } finally {
      [this.doing, this.progress] = ['', undefined];
    }
  }
}

export const transfer = new Transfer();

const WARNINGS_SHOWN = 10;

function tellOfWarnings(summary: string, warnings: BadRow[], hasChanged: boolean) {
  const lines = warnings.slice(0, WARNINGS_SHOWN).map(({ line, message }) => `Line ${line}: ${message}`);
  if (warnings.length > lines.length) lines.push(`And ${figure(warnings.length - lines.length)} more.`);
  ask({
    title: 'Some of the file was left out',
    body: `${summary}.\n\n${lines.join('\n')}`,
    dismiss: hasChanged ? 'Keep the import' : 'Close',
    answers: hasChanged ? [{ label: 'Undo the import', run: undoOfLastEdit() }] : [],
  });
}

export async function importTasks(
  options: ImportOptions = { skipBadRows: false, dateOrder: null },
  again = false,
) {
  const retry = (label: string, more: Partial<ImportOptions>) => ({
    label,
    run: () => void importTasks({ ...options, ...more }, true),
  });
  try {
    const report = await transfer.run('Importing', () => call('import', { options, again }));
    if (!report) return;
    const { added, updated, unchanged, skipped } = report;
    const outcome = [
      `Imported ${counted(added, 'new task')}`,
      updated > 0 && `${figure(updated)} updated`,
      unchanged > 0 && `${figure(unchanged)} already here`,
      report.recovered > 0 && `${counted(report.recovered, 'change')} to review in the Sync centre`,
      skipped.length > 0 && `${counted(skipped.length, 'row')} skipped`,
    ];
    const summary = outcome.filter(Boolean).join(', ');
    if (report.warnings.length > 0) tellOfWarnings(summary, report.warnings, added + updated > 0);
    else (added + updated > 0 ? offerUndo : showNotice)(summary);
  } catch (error) {
    const [code, body] = [codeOf(error), messageOf(error)];
    if (code === 'bad_rows') {
      ask({
        title: 'Some rows can’t be read',
        body,
        answers: [retry('Skip them and import the rest', { skipBadRows: true })],
      });
    } else if (code === 'ambiguous_dates') {
      const answers = [retry('Month first', { dateOrder: 'mdy' }), retry('Day first', { dateOrder: 'dmy' })];
      ask({ title: 'How are these dates written?', body, answers });
    } else throw error;
  }
}

export async function exportTasks(format: ExportFormat) {
  const count = await transfer.run('Exporting', () => call('export', { format }));
  if (count !== null) showNotice(`Exported ${counted(count, 'task')}`, 'success');
}

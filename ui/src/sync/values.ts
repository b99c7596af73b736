import type { JsonValue } from '../bindings/serde_json/JsonValue';
import { live } from '../offline/live.svelte';
import { sentence } from '../tasks/words';

/** A field's value in plain words. Empty where it has none. */
export function inWords(field: string, value: JsonValue | undefined): string {
  if (value === null || value === undefined) return '';
  if (Array.isArray(value)) return value.map((item) => inWords(field, item)).join(', ');
  if (typeof value === 'object') return JSON.stringify(value);
  if (field === 'project_id') return live.projectNames[String(value)] ?? String(value);
  return ['status', 'priority', 'shelf'].includes(field) ? sentence(String(value)) : String(value);
}

// The one Tauri command and the two event streams, typed from the Rust side.

import { invoke } from '@tauri-apps/api/core';
import { listen } from '@tauri-apps/api/event';
import type { Call } from '../bindings/Call';
import type { ErrorCode } from '../bindings/ErrorCode';
import type { Event } from '../bindings/Event';
import type { Failure } from '../bindings/Failure';
import type { Reply } from '../bindings/Reply';
import type { JsonValue } from '../bindings/serde_json/JsonValue';
import type { ShellEvent } from '../bindings/ShellEvent';

export type Fields = Record<string, JsonValue>;

type Command = Call['command'];
type Args<C extends Command> = Omit<Extract<Call, { command: C }>, 'command'>;
type Value<C extends Command> = Extract<Reply, { command: C }>['value'];

/** A call that Rust turned down. The message is written for the user. */
class Refusal extends Error {
  readonly code: ErrorCode | null;

  constructor(failure: Failure | string) {
    // Tauri itself rejects with a string, when it cannot read the arguments.
    super(typeof failure === 'string' ? failure : failure.message);
    this.code = typeof failure === 'string' ? null : failure.code;
  }
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
export const codeOf = (error: unknown) => (error instanceof Refusal ? error.code : null);

export async function call<C extends Command>(
  command: C,
  ...[args]: keyof Args<C> extends never ? [] : [Args<C>]
): Promise<Value<C>> {
  try {
    return (await invoke<{ value: Value<C> }>('call', { call: { command, ...args } })).value;
  } catch (failure) {
    throw new Refusal(failure as Failure | string);
  }
}

type WindowLabel = 'main' | 'quick-add';

export const onEngine = (handle: (event: Event) => void) =>
  listen<Event>('engine', ({ payload }) => handle(payload));

/** Without a target, a listener would also hear what is said to the other window. */
export const onShell = (target: WindowLabel, handle: (event: ShellEvent) => void) =>
  listen<ShellEvent>('shell', ({ payload }) => handle(payload), { target });

import { messageOf } from '../offline/bridge';

/** A field in which one thing after another is typed and added. */
export class Entry {
  text = $state('');
  error = $state('');

  /** Empties the field at once, so that typing can go on. Text that is refused comes back. */
  async submit<T>(add: (text: string) => Promise<T>): Promise<T | undefined> {
    const { text } = this;
    if (!text.trim()) return;
    [this.text, this.error] = ['', ''];
    try {
      return await add(text);
    } catch (error) {
      [this.text, this.error] = [[text, this.text].filter(Boolean).join(' '), messageOf(error)];
    }
  }
}

import { messageOf } from '../offline/bridge';
import { coalesce } from '../offline/coalesce';

/** Stores `text` in place of `seen`, and gives the text as it was stored. */
export type Store = (text: string, seen: string) => Promise<string>;

/** Text being typed into one field. It outlives its editor, so nothing is lost when that goes. */
export class Draft {
  text = $state('');
  /** Why the last save failed. */
  error = $state('');
  /** What the user started from, and then what they last saved: never a value that arrived meanwhile. */
  #seen: string;
  #savedText = $state('');
  #store: Store;

  constructor(shown: string, store: Store) {
    this.text = this.#savedText = this.#seen = shown;
    this.#store = store;
  }

  get isSaved() {
    return this.text === this.#savedText;
  }

  /** Settles when all that has been typed is stored, or has been refused. */
  save = coalesce(async () => {
    const { text } = this;
    try {
      if (!this.isSaved) this.#seen = await this.#store(text, this.#seen);
      [this.#savedText, this.error] = [text, ''];
    } catch (error) {
      this.error = messageOf(error);
    }
  });
}

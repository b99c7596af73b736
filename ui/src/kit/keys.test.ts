import { expect, test } from 'vitest';
import { keyOf } from './keys';

const plain = {
  code: '',
  keyCode: 0,
  isComposing: false,
  ctrlKey: false,
  metaKey: false,
  altKey: false,
  shiftKey: false,
};

test.each([
  ['mod+shift+z', { key: 'Z', ctrlKey: true, shiftKey: true }],
  ['e', { key: 'E' }],
  ['?', { key: '?', shiftKey: true }],
  ['shift+ArrowUp', { key: 'ArrowUp', shiftKey: true }],
  ['mod+k', { key: 'л', code: 'KeyK', ctrlKey: true }],
  ['', { key: 'e', isComposing: true }],
  ['', { key: 'Enter', keyCode: 229 }],
])('“%s” is the name of %o', (name, press) => {
  expect(keyOf({ ...plain, ...press })).toBe(name);
});

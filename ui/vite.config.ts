import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

// Each page is built by itself, and so starts from one script. Every further file would be another
// round trip to Rust before anything is drawn.
export default defineConfig(({ mode }) => {
  const page = mode === 'quick-add' ? mode : 'index';
  return {
    plugins: [svelte()],
    build: {
      // The content security policy refuses data: addresses.
      assetsInlineLimit: 0,
      emptyOutDir: page === 'index',
      modulePreload: false,
      rolldownOptions: {
        input: `${import.meta.dirname}/${page}.html`,
        output: { codeSplitting: { groups: [{ name: page, tags: ['$initial'] }] } },
      },
    },
  };
});

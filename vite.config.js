import { defineConfig } from 'vite';
import { viteSingleFile } from 'vite-plugin-singlefile';

// Builds the report's viewer into one page. A run only adds its data to it.
export default defineConfig({
  root: 'src/report/viewer',
  plugins: [viteSingleFile()],
  build: { outDir: '../../../dist/viewer', emptyOutDir: true, modulePreload: false },
});

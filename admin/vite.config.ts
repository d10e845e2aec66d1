import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  base: '/admin/',
  plugins: [react()],
  build: {
    outDir: '../dist/admin',
    emptyOutDir: true,
    // In kB before compression. React, Material UI and react-admin make up nearly all of the one bundle.
    chunkSizeWarningLimit: 1200,
  },
});

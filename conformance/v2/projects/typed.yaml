verify: [tsc --noEmit]
stubs: [tsc]
files:
  tsconfig.json: |
    { "compilerOptions": { "strict": true }, "include": ["src"] }
  src/price.ts: |
    export const price: number = 'five';

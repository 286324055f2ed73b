// Both the module that the page imports and the script that the layers' workers run.
export * from '#wasm/sim';
export { default } from '#wasm/sim';

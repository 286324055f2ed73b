// Both the module that the page imports and the script that its workers run.
export * from '#wasm/view';
export { default } from '#wasm/view';

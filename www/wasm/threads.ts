// The script that the rayon hub and its threads run. The page never imports it.
export * from '#wasm/threads';
export { default } from '#wasm/threads';

// Compiles the example with Cargo and wasm-bindgen, into build/wasm/counter-page/.
import { buildModule } from '../../scripts/wasm.js';

buildModule('counter-page', { example: 'counter-page', features: 'logic', release: false });

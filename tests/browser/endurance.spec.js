import { test } from '../support/index.js';
import { endure } from './endurance.js';

test('a short flight through every upset ends on the picture of a fresh load', ({ open, page }) =>
  endure({ open, page }, 'workers', { legs: 6, kilometres: 2 }));

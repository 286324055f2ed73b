// Reads and checks the objects that authors give. A misspelt field would silently count as left out.

/** The furthest that anything lies from the origin, in metres. */
export const LIMIT = 1e9;

/** Throws unless `given` has a number for each of `required`, and nothing but those and numbers for `optional`. */
export function checkFields(name: string, given: unknown, required: string[], optional: string[] = []): void {
  const known = [...required, ...optional];
  if (typeof given !== 'object' || !given) throw new TypeError(`${name} must be { ${known.join(', ')} }, not ${given}`);
  const unknown = Object.keys(given).find((field) => !known.includes(field));
  if (unknown) throw new TypeError(`${name} has no field "${unknown}"; it has ${known.join(', ')}`);
  checkNumbers(name, given, required, optional);
}

/** The same for an object that may have other fields too, as a view or a traveller does where a place is asked for. */
export function checkNumbers(name: string, given: object, required: string[], optional: string[] = []): void {
  for (const field of [...required, ...optional]) {
    const value = Object(given)[field];
    if (Math.abs(value) <= LIMIT || (value === undefined && optional.includes(field))) continue;
    throw new RangeError(`${name}.${field} must be a number within ±1e9, not ${value}`);
  }
}

/** The value at a dotted path, such as `layers.0.scale`. */
export function valueAt(root: unknown, path: string): unknown {
  return path.split('.').reduce((parent, key) => Object(parent)[key], root);
}
